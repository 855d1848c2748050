package linker

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"karl/graph"
	"karl/internal/bert"
)

// Quantity is a number in a question.
type Quantity struct {
	Value   float64
	Unit    graph.Unit
	Ordinal bool // "third"
	Decade  bool // "the 1990s"
}

// IsYear reports whether the quantity could be a year.
func (q Quantity) IsYear() bool {
	return q.Unit.Symbol == "" && !q.Ordinal && q.Value == math.Trunc(q.Value) && 100 <= q.Value && q.Value < 2200
}

// In converts the quantity to a unit. Where either has none, the number stands as it was typed.
func (q Quantity) In(unit graph.Unit) (float64, bool) {
	if q.Unit.Symbol == "" || unit.Symbol == "" {
		return q.Value, true
	}
	return tidy(q.Value * q.Unit.Size / unit.Size), q.Unit.Dimension == unit.Dimension
}

// tidy drops the digits that binary arithmetic adds, as in 1.1 × 100.
func tidy(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 12, 64), 64)
	return x
}

var (
	quantityWord = regexp.MustCompile(`km/h|\bk?m[23²³]|\B-\d[\d,]*(?:\.\d+)?|\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?|\pL+|[$€]`)

	cardinals = numbered("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "+
		"fifteen sixteen seventeen eighteen nineteen", 1)
	tens        = numbered("- - twenty thirty forty fifty sixty seventy eighty ninety", 10)
	ordinals    = numbered("- - second third fourth fifth sixth seventh eighth ninth tenth", 1)
	multipliers = map[string]float64{
		"dozen": 12, "hundred": 100, "k": 1e3, "thousand": 1e3, "million": 1e6, "millions": 1e6, "mil": 1e6, "mio": 1e6,
		"billion": 1e9, "billions": 1e9, "bn": 1e9, "trillion": 1e12,
	}
)

func numbered(words string, step float64) map[string]float64 {
	values := map[string]float64{}
	for i, word := range strings.Fields(words) {
		values[word] = float64(i) * step
	}
	return values
}

// quantityReader goes through the words, numbers and currency signs of a text.
type quantityReader struct {
	words  []string
	places [][]int
	at     int
}

func findQuantities(text *bert.Text) []Candidate {
	r := &quantityReader{places: quantityWord.FindAllStringIndex(text.Raw, -1)}
	for _, place := range r.places {
		r.words = append(r.words, strings.ToLower(text.Raw[place[0]:place[1]]))
	}
	var found []Candidate
	for r.at < len(r.words) {
		from := r.at
		quantity, ok := r.quantity()
		if !ok {
			r.at = from + 1
		} else if span, ok := spanAt(text, r.places[from][0], r.places[r.at-1][1]); ok {
			found = append(found, Candidate{Span: span, Quantity: &quantity})
		}
	}
	return found
}

func (r *quantityReader) peek(ahead int) string {
	if r.at+ahead < len(r.words) {
		return r.words[r.at+ahead]
	}
	return ""
}

// take passes over a phrase if it comes next.
func (r *quantityReader) take(phrase ...string) bool {
	for i, word := range phrase {
		if r.peek(i) != word {
			return false
		}
	}
	r.at += len(phrase)
	return true
}

// attached reports whether the next word follows the last with no space, as in "2nd".
func (r *quantityReader) attached() bool {
	return r.at < len(r.words) && r.places[r.at][0] == r.places[r.at-1][1]
}

func (r *quantityReader) quantity() (q Quantity, ok bool) {
	if value := ordinals[r.peek(0)]; value > 0 {
		r.at++
		return Quantity{Value: value, Ordinal: true}, true
	}
	if r.peek(0) == "$" || r.peek(0) == "€" {
		q.Unit = r.unit()
	}
	article := r.peek(0) == "a" || r.peek(0) == "an" || r.peek(0) == "half"
	if q.Value, ok = r.number(); !ok {
		return q, false
	}
	if r.attached() && (r.take("st") || r.take("nd") || r.take("rd") || r.take("th")) {
		return Quantity{Value: q.Value, Ordinal: true}, true
	}
	if q.Value >= 20 && math.Mod(q.Value, 10) == 0 && (q.Value < 100 || q.Value >= 1000) && r.attached() && r.take("s") {
		if q.Value < 100 {
			q.Value += 1900
		}
		return Quantity{Value: q.Value, Decade: true}, true
	}
	scale := r.scale(&q)
	if article && scale == 1 && (q.Unit.Symbol == "" || r.words[r.at-1] == "second") {
		return q, false
	}
	if scale == 1 && q.Unit.Symbol == "" { // the first end of "between 2 and 3 hours" is measured as the second is
		if ahead := *r; ahead.take("and") || ahead.take("to") {
			if upper, ok := ahead.number(); ok && upper > q.Value {
				scale = ahead.scale(&q)
			}
		}
	} else if r.take("and", "a", "half") {
		q.Value += 0.5
	} else if ahead := *r; q.Unit.Symbol != "" { // "6 feet 2 inches"
		ahead.take("and")
		if more, ok := ahead.number(); ok {
			if unit := ahead.unit(); unit.Dimension == q.Unit.Dimension && unit.Size < q.Unit.Size {
				q.Value, *r = q.Value+more*unit.Size/q.Unit.Size, ahead
			}
		}
	}
	q.Value = tidy(q.Value * scale)
	return q, true
}

func (r *quantityReader) number() (float64, bool) {
	word := r.peek(0)
	value, known := cardinals[word]
	switch {
	case r.take("half", "a"), r.take("half", "an"):
		return 0.5, true
	case r.take("a"), r.take("an"):
		return 1, true
	case tens[word] > 0:
		value = tens[word]
		if ones := cardinals[r.peek(1)]; 0 < ones && ones < 10 {
			value, r.at = value+ones, r.at+1
		}
	case !known:
		var err error
		if value, err = strconv.ParseFloat(strings.ReplaceAll(word, ",", ""), 64); err != nil || word[0] > '9' {
			return 0, false
		}
	}
	if r.at++; r.take("and", "a", "half") {
		value += 0.5
	}
	return value, true
}

// scale reads what follows a number: it returns the product of the multipliers, and sets the unit if there is one.
func (r *quantityReader) scale(q *Quantity) float64 {
	scale := 1.0
	if q.Unit.Symbol != "" && r.take("m") { // "$50m"
		scale = 1e6
	}
	for ; multipliers[r.peek(0)] > 0; r.at++ {
		scale *= multipliers[r.peek(0)]
	}
	if unit := r.unit(); unit.Symbol != "" {
		q.Unit = unit
	}
	return scale
}

func (r *quantityReader) unit() graph.Unit {
	for i, name := range []string{r.peek(0) + " " + r.peek(1), r.peek(0)} {
		if unit, ok := graph.ParseUnit(name); ok {
			r.at += 2 - i
			return unit
		}
	}
	return graph.Unit{}
}
