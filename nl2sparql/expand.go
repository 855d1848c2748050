package nl2sparql

import (
	"cmp"
	"slices"

	"karl/internal/nn"
	"karl/internal/torch"
	"karl/schema"
)

// expand returns the likely next steps of a beam, whose states are h, and sets aside those that end a program.
func (sr *searcher) expand(h torch.Tensor, beam []*hypothesis) []*hypothesis {
	choices := make([]choice, len(beam))
	for i, hyp := range beam {
		choices[i] = choice{row: i, draft: hyp.draft}
	}
	scores := sr.chooseOps(sr.encoded, h, choices).Floats()
	var intended []*hypothesis // each has chosen an operator
	ops := map[*hypothesis]Op{}
	for i, hyp := range beam {
		for _, op := range top(scores[i*opCount:][:opCount], min(sr.Beam, 4)) {
			next := *hyp
			next.Ops += float64(scores[i*opCount+op])
			if Op(op).ends() {
				sr.finished = append(sr.finished, sr.take(&next, Action{Op: Op(op)}))
			} else {
				intended, ops[&next] = append(intended, &next), Op(op)
			}
		}
	}

	var owners [argumentKinds][]*hypothesis
	var pending [argumentKinds][]choice
	for _, hyp := range sr.prune(intended, sr.Beam*3/2) {
		c := choice{row: hyp.row, draft: hyp.draft, op: ops[hyp]}
		kind := c.op.argument()
		if kind >= relationArgument {
			c.hints = sr.guide.hints(c.op, hyp.sight, hyp.view)
		}
		owners[kind], pending[kind] = append(owners[kind], hyp), append(pending[kind], c)
	}
	var next []*hypothesis
	for _, hyp := range owners[noArgument] {
		next = append(next, sr.take(hyp, Action{Op: ops[hyp]}))
	}
	return slices.Concat(next,
		sr.expandCandidates(h, owners[candidateArgument], pending[candidateArgument]),
		sr.expandItems(h, owners[relationArgument], pending[relationArgument], sr.Catalog.Relations),
		sr.expandItems(h, owners[classArgument], pending[classArgument], sr.Catalog.Classes))
}

func (sr *searcher) expandCandidates(h torch.Tensor, owners []*hypothesis, choices []choice) (next []*hypothesis) {
	if len(choices) == 0 {
		return nil
	}
	scores, slots := sr.pointAtCandidates(sr.encoded, h, choices, nil).Floats(), sr.encoded.slots
	for i, c := range choices {
		for _, slot := range top(scores[i*slots:][:slots], min(sr.Beam, 6)) {
			hyp := sr.take(owners[i], Action{Op: c.op, Candidate: &sr.question.Candidates[slot]})
			hyp.Candidates += float64(scores[i*slots+slot])
			next = append(next, hyp)
		}
	}
	return next
}

func (sr *searcher) expandItems(h torch.Tensor, owners []*hypothesis, choices []choice, table *schema.Table) (next []*hypothesis) {
	if len(choices) == 0 {
		return nil
	}
	table = table.Extend(hinted(choices))
	for i, list := range sr.shortlist(h, choices, table) {
		c := choices[i]
		// The likeliest of all, whether the graph has them or not; and the likeliest that it has.
		options := list.likeliest
		offered := make([]float32, len(list.hinted))
		for j, o := range list.hinted {
			offered[j] = o.guided
		}
		for _, j := range top(offered, sr.Beam/2) {
			if !slices.Contains(options, list.hinted[j]) {
				options = append(options, list.hinted[j])
			}
		}
		for _, o := range options {
			a := Action{Op: c.op, Item: table.At(o.column % table.Len()), Inverse: o.column >= table.Len()}
			hyp := sr.take(owners[i], a)
			if hyp.draft.repeats() {
				continue
			}
			hyp.notePointer(a, table.At(list.wished.column%table.Len()), o.guided, o.unguided, list.wished.unguided)
			next = append(next, hyp)
		}
	}
	return next
}

// take returns a hypothesis after an action, with what the graph has already said of that action.
func (sr *searcher) take(from *hypothesis, a Action) *hypothesis {
	next, d, s := *from, from.draft, from.sight
	guessed := false
	if a.Op == Class {
		a, guessed = sr.guide.loosen(d, s, a)
	}
	next.draft = d.then(a)
	switch {
	case a.Loose:
		next.Guessed = next.Guessed || guessed
	case !sr.guide.knows(d, s, a):
		// A set that was already empty has no facts, and the answer stays "none" whatever else is asked of it.
		next.Unknown = next.Unknown || !next.Empty || a.Op == Hop || d.last().Op == Exceeds || d.last().Op == Trails
		next.Empty = next.Empty || !s.set.Sampled && a.Op != Lacks && d.last().Op != Without
	case a.Op == Via && count(s.links, a.Item.IRI, a.Inverse) == 0:
		next.Empty, next.Idle = next.Empty || d.last().Op == With, next.Idle || d.last().Op == Without
	case a.Op == Class && !d.focus.IsZero():
		next.Empty = next.Empty || members(s.set, a.Item.IRI) == 0 && !s.set.Sampled
	}
	return &next
}

// top returns the places of the n highest scores that are not masked, the highest first.
func top(scores []float32, n int) []int {
	var best []int
	for i, score := range scores {
		if n > 0 && score > nn.Masked/2 && (len(best) < n || score > scores[best[n-1]]) {
			best = append(best[:min(len(best), n-1)], i)
			slices.SortStableFunc(best, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
		}
	}
	return best
}
