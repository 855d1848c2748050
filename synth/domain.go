package synth

import (
	"strconv"
	"strings"
	"sync"
)

// domain is a subject that worlds are invented about. words/domains-1.txt explains the format.
type domain struct {
	name      string
	classes   []*domainClass
	relations []domainRelation
}

type domainClass struct {
	size       int
	names      string // a pattern for its members' names
	nouns      []string
	subclasses []string
}

func (c *domainClass) isPeople() bool { return c.names == "<person>" }

// kinds returns the nouns that a member of the class answers to.
func (c *domainClass) kinds() []string {
	return either(c.isPeople(), append(c.nouns[:len(c.nouns):len(c.nouns)], "person"), c.nouns)
}

type domainRelation struct {
	wording
	from, to  *domainClass // to is nil for a value
	value     string       // "number", "year", "date", or a pattern for a text
	low, high float64
	fan       int     // the most values that a subject has
	presence  float64 // the share of subjects that have any
	via       string  // the label of a relation to an intermediate node, or empty
}

var domains = sync.OnceValue(func() []*domain {
	var all []*domain
	var d *domain
	var classes map[string]*domainClass
	for _, row := range rows("domains-1.txt", "domains-2.txt") {
		switch mark, rest, _ := strings.Cut(row, " "); mark {
		case "=":
			d, classes = &domain{name: rest}, map[string]*domainClass{}
			all = append(all, d)
		case "@":
			sections := append(split(rest, " | "), "")
			head := strings.SplitN(sections[0], " ", 3)
			size, _ := strconv.Atoi(head[1])
			classes[head[0]] = &domainClass{size, head[2], split(sections[1], ","), split(sections[2], ",")}
			d.classes = append(d.classes, classes[head[0]])
		default:
			d.relations = append(d.relations, parseRelation(row, classes))
		}
	}
	return all
})

func parseRelation(row string, classes map[string]*domainClass) domainRelation {
	key, w := parseWording(row)
	fields := strings.Fields(key)
	r := domainRelation{wording: *w, from: classes[fields[0]], to: classes[fields[1]], fan: 1, presence: 0.95}
	for _, option := range fields[2:] {
		low, high, isRange := strings.Cut(option, "..")
		switch {
		case isRange:
			r.low, _ = strconv.ParseFloat(low, 64)
			r.high, _ = strconv.ParseFloat(high, 64)
		case option == "?":
			r.presence = 0.5
		case option[0] == 'x':
			r.fan, _ = strconv.Atoi(option[1:])
		default:
			r.via = strings.ReplaceAll(strings.TrimPrefix(option, "via:"), "_", " ")
		}
	}
	r.subjects = r.from.kinds()
	if r.to != nil {
		r.objects = r.to.kinds()
		r.wh = either(r.to.isPeople(), "who", r.wh)
		return r
	}
	switch r.value = strings.ReplaceAll(fields[1], "_", " "); r.value {
	case "year", "date":
		r.wh, r.weight = "when", r.weight*0.8
	case "number":
		r.weight *= 0.8
	default:
		r.objects = either(len(r.objects) > 0, r.objects, r.nouns)
	}
	return r
}
