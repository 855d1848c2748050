package nl2sparql

import (
	"karl/internal/torch"
	"karl/schema"
)

// option is a column of a table, with its log-probabilities.
type option struct {
	column           int
	guided, unguided float32
}

// shortlist is all that the search needs of a choice's thousands of scores.
type shortlist struct {
	likeliest []option
	wished    option   // the likeliest by the question alone
	hinted    []option // for each of the choice's hints
}

// shortlist scores a table for each choice. It picks on the device, and copies to the host once.
func (sr *searcher) shortlist(h torch.Tensor, choices []choice, table *schema.Table) []shortlist {
	guided, unguided := sr.pointAtItems(sr.encoded, h, choices, table, nil)
	width := guided.Shape()[1]
	k, most := min(sr.Beam, 2, width), 1
	for _, c := range choices {
		most = max(most, len(c.hints))
	}
	hints := make([]float32, len(choices)*most)
	for i, c := range choices {
		for j, hint := range c.hints {
			hints[i*most+j] = float32(column(table, hint.item, hint.inverse))
		}
	}
	_, likeliest := guided.Top(k)
	_, wished := unguided.Top(1)
	columns, n := likeliest.Cat(1, wished, h.Scope().Floats(hints, len(choices), most)), k+1+most
	picked := columns.Cat(1, guided.Pick(columns), unguided.Pick(columns)).Floats() // [choices, 3·n]

	lists := make([]shortlist, len(choices))
	for i, c := range choices {
		row, options := picked[i*3*n:], make([]option, k+1+len(c.hints))
		for j := range options {
			options[j] = option{int(row[j]), row[n+j], row[2*n+j]}
		}
		lists[i] = shortlist{options[:k:k], options[k], options[k+1:]}
	}
	return lists
}
