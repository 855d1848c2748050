package linker

import (
	"math"
	"slices"
	"strings"

	"karl/graph"
	"karl/internal/nn"
	"karl/query"
)

// The number of features of a candidate and of a token.
const (
	CandidateFeatures = 27
	TokenFeatures     = 3
)

// Features describes the i-th candidate to a model.
func (q *Question) Features(i int) []float32 {
	c, features := q.Candidates[i], make([]float32, 0, CandidateFeatures)
	if c.Quantity != nil {
		n := c.Quantity
		features = append(features[:CandidateFeatures-5], nn.Flags(true, n.Ordinal, n.Unit.Symbol != "", n.IsYear())...)
		return append(features, float32(math.Log1p(math.Abs(n.Value))/10))
	}
	var lead, closer float64 // over the rivals for the same words
	exactRival := false
	for _, rival := range q.Candidates {
		if rival.Quantity == nil && rival.Overlaps(c.Span) && rival.Term != c.Term {
			closer = min(closer, float64(c.Likeness.Letters-rival.Likeness.Letters))
			if rival.Span == c.Span {
				lead, exactRival = min(lead, c.Prominence()-rival.Prominence()), exactRival || rival.Match == graph.Exact
			}
		}
	}
	mention := c.In(q.Text)
	features = append(features, nn.Flags(
		c.Match == graph.Exact, c.Match == graph.Alias, c.Match == graph.Shortened, c.Match == graph.Partial,
		c.Match == graph.Misspelt, c.Term.Kind == query.KindLiteral, mention == c.Name, exactRival, lead == 0,
		len(graph.Stems(c.Qualifier())) > 0, c.QualifiedBy(q.Raw[:c.Start]+" "+q.Raw[c.End:]), c.Likeness.Closes,
	)...)
	features = append(features,
		4*(c.Likeness.Letters-1), 2*(c.Likeness.OfMention-1), 2*(c.Likeness.OfName-1), float32(4*closer),
		max(min(c.Score, 6), -10)/4, float32(c.Chance()), float32(c.Prominence()/3), float32(lead/2),
		float32(math.Log(float64(strings.Count(mention, " ")+1))), float32(math.Log(float64(len(mention)))/2),
	)
	return features[:CandidateFeatures]
}

// Qualifier returns what sets the entity's label apart from others of its name, as "film" in "Jaws (film)".
func (c Candidate) Qualifier() string {
	if i := strings.LastIndex(c.Label, " ("); i > 0 {
		return strings.TrimSuffix(c.Label[i+2:], ")")
	}
	_, qualifier, _ := strings.Cut(c.Label, ", ")
	return qualifier
}

// QualifiedBy reports whether a text has a word of the entity's qualifier.
func (c Candidate) QualifiedBy(text string) bool {
	return slices.ContainsFunc(graph.Stems(c.Qualifier()), func(stem string) bool { return slices.Contains(graph.Stems(text), stem) })
}

// Marks says for each token how likely it is to be in a name, and in one that was found, and whether it is in a
// quantity.
func (q *Question) Marks() []float32 {
	marks := make([]float32, len(q.Tokens)*TokenFeatures)
	mark := func(span Span, feature int, value float64) {
		for i := span.First; i <= span.Last; i++ {
			marks[i*TokenFeatures+feature] = max(marks[i*TokenFeatures+feature], float32(value))
		}
	}
	for _, span := range q.Names {
		mark(span, 0, span.Chance())
	}
	for _, c := range q.Candidates {
		if c.Quantity != nil {
			mark(c.Span, 2, 1)
		} else if c.Match <= graph.Shortened {
			mark(c.Span, 1, math.Sqrt(c.Chance()))
		}
	}
	return marks
}

// Unused returns the likeliest name, and the first number, that a reading with the given candidates leaves out.
// Either may be the zero Span. Words of a used entity's qualifier are not left out, as in "the 1997 film Titanic", and
// "one" is too often a pronoun to count.
func (q *Question) Unused(used []*Candidate) (name, number Span) {
	unused := func(span Span) bool {
		words := " " + graph.Fold(span.In(q.Text)) + " "
		return !slices.ContainsFunc(used, func(c *Candidate) bool {
			return c.Overlaps(span) || strings.Contains(" "+graph.Fold(c.Qualifier())+" ", words)
		})
	}
	if i := slices.IndexFunc(q.Names, unused); i >= 0 {
		name = q.Names[i]
	}
	if i := slices.IndexFunc(q.Candidates, func(c Candidate) bool {
		return c.Quantity != nil && c.Quantity.Value != 1 && unused(c.Span)
	}); i >= 0 {
		number = q.Candidates[i].Span
	}
	return name, number
}
