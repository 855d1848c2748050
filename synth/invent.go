package synth

import (
	"bytes"
	"fmt"
	"math"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/brianvoe/gofakeit/v7"

	"karl/query"
)

// World is a small made-up graph with the words that people would use for it.
type World struct {
	Name     string
	NTriples []byte
	Lexicon  *Lexicon
}

// Invent makes up a world. Consecutive seeds go round the domains, and each seed spells its schema in its own way.
func Invent(seed uint64) World {
	d := domains()[seed%uint64(len(domains()))]
	name := fmt.Sprintf("%s-%d", d.name, seed)
	w := &inventor{
		dice: newDice(seed), faker: gofakeit.New(seed + 1), lexicon: newLexicon(), base: "http://" + name + ".example/",
		taken: map[string]bool{}, members: map[*domainClass][]string{}, tags: map[string]string{},
	}
	w.style = w.drawStyle()
	total := 0
	for _, c := range d.classes {
		total += c.size
	}
	scale := float64(400+w.IntN(600)) / float64(total)
	for _, c := range d.classes {
		w.addClass(c, int(float64(c.size)*scale)+3)
	}
	for _, r := range d.relations {
		if w.chance(0.95) {
			w.addRelation(r)
		}
	}
	return World{Name: name, NTriples: w.triples.Bytes(), Lexicon: w.lexicon}
}

// inventor writes one world. It holds terms as N-Triples spells them.
type inventor struct {
	dice
	style
	faker   *gofakeit.Faker
	lexicon *Lexicon
	base    string
	triples bytes.Buffer
	serial  int
	taken   map[string]bool // names and IRIs
	members map[*domainClass][]string
	tags    map[string]string // the entities that stand for values, by name
}

func (w *inventor) add(subject, predicate, object string) {
	fmt.Fprintf(&w.triples, "%s <%s> %s .\n", subject, predicate, object)
}

func bracketed(iri string) string { return "<" + iri + ">" }

func (w *inventor) entity(name string) string {
	w.serial++
	term := bracketed(w.base + "resource/" + url.PathEscape(strings.ReplaceAll(name, " ", "_")))
	if w.labelEntities {
		term = bracketed(w.base + "id/" + strconv.Itoa(w.serial))
		w.add(term, query.Label, strconv.Quote(name))
	}
	return term
}

var placeholder = regexp.MustCompile(`<\w+>|[#@]`)

// text fills a pattern for a name or a value: "#" is a digit, "@" a capital letter and "<city>" a made-up city.
func (w *inventor) text(pattern string) string {
	return placeholder.ReplaceAllStringFunc(w.say(pattern), func(p string) string {
		switch p {
		case "#":
			return strconv.Itoa(w.IntN(10))
		case "@":
			return string(rune('A' + w.IntN(26)))
		case "<person>":
			return w.faker.FirstName() + " " + w.faker.LastName()
		case "<title>":
			return w.text("{The <adjective> <noun>|<adjective> <noun>|<noun> of the <noun>|The <noun>|<noun> and <noun>|<firstname>'s <noun>|<noun> in <city>|<adjective> <noun> {2|II|}}")
		case "<firm>":
			return w.text("{<lastname> {Ltd|Inc|Group|GmbH|& Sons|Partners|Industries}|<lastname> & <lastname>|<noun>{works|tech|ware|line|corp}|<lastname>-<lastname>}")
		case "<country>":
			return pick(w.dice, commonCountries)
		case "<noun>":
			return capitalised(either(w.chance(0.5), w.faker.NounConcrete, w.faker.NounAbstract)())
		case "<adjective>":
			return capitalised(w.faker.AdjectiveDescriptive())
		}
		made, err := w.faker.Generate("{" + p[1:len(p)-1] + "}")
		if err != nil {
			panic(err)
		}
		return either(p == "<email>", made, capitalised(made))
	})
}

var commonCountries = split("France,Germany,Italy,Spain,Sweden,Norway,Poland,Japan,China,India,Brazil,Canada,Mexico,Australia,"+
	"United States,United Kingdom,Netherlands,Portugal,Kenya,Egypt,Turkey,Greece,Ireland,Switzerland,South Korea,Argentina", ",")

func (w *inventor) addClass(c *domainClass, size int) {
	var iris []string // the class, then its subclasses
	for i, noun := range append([]string{pick(w.dice, c.nouns)}, c.subclasses...) {
		if !w.typed {
			break
		}
		iri := w.declare(noun, true)
		iris = append(iris, iri)
		w.lexicon.classes[iri], w.lexicon.people[iri] = either(i == 0, c.nouns, []string{noun}), c.isPeople()
		if i > 0 {
			w.add(bracketed(iri), query.SubClassOf, bracketed(iris[0]))
		}
	}
	for range size {
		name := w.text(c.names)
		if w.taken[name] {
			continue
		}
		w.taken[name] = true
		member := w.entity(name)
		w.members[c] = append(w.members[c], member)
		if len(iris) > 1 {
			w.add(member, query.Type, bracketed(pick(w.dice, iris[1:])))
		}
		if len(iris) == 1 || len(iris) > 1 && !w.subclassesOnly {
			w.add(member, query.Type, bracketed(iris[0]))
		}
	}
}

func (w *inventor) addRelation(r domainRelation) {
	asEntities := r.to != nil || w.chance(w.valuesAsEntities) && r.value != "number" && r.value != "date" && !r.isIdentifier()
	hidden := r.via != "" && w.chance(0.6)
	e := entry{wording: &r.wording}
	label := ""
	switch {
	case hidden && r.value == "number":
		e.via = w.declare(w.label(r, false), false)
		label = w.say("{amount|value|numeric value|figure}")
	case hidden:
		e.via, label = w.declare(r.via, false), w.label(r, false)
	case r.to != nil && w.chance(w.flips) && len(w.labels(r, true)) > 0:
		e.flipped, label = true, w.label(r, true)
	default:
		label = w.label(r, false)
	}
	if r.unit != "" && w.chance(0.7) {
		label = w.say("$1 {($2)|($2)|$2|in $2}", label, r.unit)
	}
	if r.value == "year" && asEntities {
		r.objects, r.compound = []string{"year"}, true
	}
	iri := w.declare(label, false)
	w.lexicon.relations[iri] = e
	values := w.values(r, asEntities)
	for _, subject := range w.members[r.from] {
		if !w.chance(r.presence) {
			continue
		}
		if hidden {
			w.serial++
			between := either(w.blankNodes, "_:n"+strconv.Itoa(w.serial), bracketed(w.base+"node/"+strconv.Itoa(w.serial)))
			w.add(subject, e.via, between)
			subject = between
		}
		for range 1 + w.IntN(r.fan) {
			if object := values(); object != subject {
				w.add(either(e.flipped, object, subject), iri, either(e.flipped, subject, object))
			}
		}
	}
}

// isIdentifier reports whether each subject has a value of its own, as with a phone number.
func (r domainRelation) isIdentifier() bool {
	return strings.ContainsAny(r.value, "#@") || r.value == "<email>"
}

// values returns a source of objects for a relation, some more common than others.
func (w *inventor) values(r domainRelation, asEntities bool) func() string {
	typed := func(lexical, datatype string) string {
		return strconv.Quote(lexical) + "^^" + bracketed(query.XSD+datatype)
	}
	someYear := func() int { return int(r.low) + w.IntN(int(r.high-r.low)+1) }
	pool := w.members[r.to]
	switch {
	case r.value == "number":
		return func() string {
			v := r.low * math.Pow(r.high/r.low, w.Float64())
			if r.low != math.Trunc(r.low) {
				return typed(strconv.FormatFloat(v, 'f', 1, 64), "decimal")
			}
			return typed(strconv.Itoa(int(math.Round(v))), "integer")
		}
	case r.value == "date":
		return func() string {
			return typed(fmt.Sprintf("%d-%02d-%02d", someYear(), 1+w.IntN(12), 1+w.IntN(28)), "date")
		}
	case r.value == "year" && !asEntities:
		return func() string { return typed(strconv.Itoa(someYear()), "gYear") }
	case r.isIdentifier():
		return func() string { return strconv.Quote(w.text(r.value)) }
	case r.to == nil:
		for range 25 {
			name := w.text(r.value)
			if r.value == "year" {
				name = strconv.Itoa(someYear())
			}
			if asEntities && w.tags[name] == "" {
				w.tags[name] = w.entity(name)
			}
			pool = append(pool, either(asEntities, w.tags[name], strconv.Quote(name)))
		}
	}
	return func() string { return pool[min(w.IntN(len(pool)), w.IntN(2*len(pool)))] }
}
