package handlers

import (
	"context"
	"fmt"
	"slices"

	"karl/answer"
	"karl/graph"
	"karl/query"
)

const pageSize = 50

// answerView is an answer, laid out for the page.
type answerView struct {
	*answer.Answer
	Headline   *shown // the one value, the count, or yes or no
	List       *list  // several values, or the items behind a count
	Conflict   bool   // the list is of figures where one would be expected
	CSV, JSON  string
	Understood understood
	Card       *card
	Picture    *picture
	Hops       []hopView
	Evidence   *evidence
	SPARQL     []token
	Feedback   *feedbackView
	Missing    []string // the parts of the page that could not be fetched
}

// list is one page of a list of values.
type list struct {
	Items              []shown
	First, Last, Total int
	Partial            bool
	Previous, Next     string
}

// card is an entity with its main facts.
type card struct {
	Entity shown
	Facts  []cardFact
}

type cardFact struct {
	answer.Fact
	Shown []shown
}

// viewAnswer fetches what the page shows around an answer. The answer stands even where that fails.
func (h *Handlers) viewAnswer(ctx context.Context, req answer.Request, a *answer.Answer, pageNumber int) *answerView {
	v := &answerView{
		Answer: a, Conflict: conflicting(a), Understood: h.understand(req, a),
		CSV: h.href("/answer.csv", req), JSON: h.href("/answer.json", req),
	}
	fetched := func(part string, err error) bool {
		if err != nil {
			h.logError(ctx, "cannot fetch "+part, err)
			v.Missing = append(v.Missing, part)
		}
		return err == nil
	}
	items, err := h.items(ctx, a)
	visible := a.Values[:min(len(a.Values), 1)]
	if fetched("the items behind the count", err) && len(items.Values) > 0 && (len(a.Values) > 1 || answered(a, query.Count)) {
		v.List = newList(items, pageNumber, h.href("/", req))
		visible = items.Values[v.List.First-1 : v.List.Last]
	}
	n, err := h.names(ctx, a, visible)
	fetched("the types", err)
	if len(a.Values) == 1 {
		v.Headline = new(n.typed(a.Values[0], a.Unit))
	}
	if v.List != nil {
		v.List.Items = each(visible, func(item graph.Value) shown { return n.typed(item, a.Unit) })
	}
	v.Card, err = h.card(ctx, a)
	fetched("the entity's facts", err)
	if a.Query == nil {
		return v
	}
	v.SPARQL, v.Picture, v.Hops = highlight(a.Query.String()), draw(a.Query, n), viewPath(a)
	if items != nil && len(items.Values) > 0 && (a.Query.Form != query.Ask || a.Values[0].Term == query.Boolean(true)) {
		v.Evidence, err = h.evidence(ctx, a, n, items.Values[0])
		fetched("the supporting facts", err)
	}
	return v
}

// items returns an answer's values or, for a count, what was counted.
func (h *Handlers) items(ctx context.Context, a *answer.Answer) (*graph.Result, error) {
	if !answered(a, query.Count) {
		return &graph.Result{Values: a.Values, Partial: a.Partial}, nil
	}
	counted := *a.Query
	counted.Form = query.Select
	return h.backend.Run(ctx, &counted)
}

// newList returns the page of a result that is nearest to the given number, as yet without its items.
func newList(result *graph.Result, number int, href string) *list {
	total := len(result.Values)
	pages := (total + pageSize - 1) / pageSize
	number = min(max(number, 1), pages)
	l := &list{First: (number-1)*pageSize + 1, Last: min(number*pageSize, total), Total: total, Partial: result.Partial}
	if number > 1 {
		l.Previous = fmt.Sprint(href, "&page=", number-1)
	}
	if number < pages {
		l.Next = fmt.Sprint(href, "&page=", number+1)
	}
	return l
}

func showAll(values []graph.Value, unit string) []shown {
	return each(values, func(v graph.Value) shown { return show(v, unit) })
}

// conflicting reports whether one relation of one entity gave several numbers or dates.
func conflicting(a *answer.Answer) bool {
	if len(a.Values) < 2 || a.Query == nil {
		return false
	}
	where := a.Query.Where
	return len(where.Patterns) == 1 && len(where.Unions) == 0 && !where.Patterns[0].S.IsVar() &&
		!slices.ContainsFunc(a.Values, func(v graph.Value) bool { return !isNumber(v.Term) && !isDate(v.Term) })
}

// card returns the facts of the entity that is the answer or, with no answer, of the first that the question names.
// It returns nil where there is no such entity or it has no facts.
func (h *Handlers) card(ctx context.Context, a *answer.Answer) (*card, error) {
	candidates := a.Values
	if len(a.Values) == 0 {
		candidates = each(a.Links, func(l answer.Link) graph.Value { return l.Entity })
	}
	i := slices.IndexFunc(candidates, isEntity)
	if i < 0 || len(a.Values) > 1 {
		return nil, nil
	}
	facts, err := h.backend.Facts(ctx, candidates[i].Term)
	if err != nil || len(facts) == 0 {
		return nil, err
	}
	return &card{Entity: show(candidates[i], ""), Facts: each(facts, func(f answer.Fact) cardFact {
		return cardFact{Fact: f, Shown: showAll(f.Values, f.Unit)}
	})}, nil
}

func isEntity(v graph.Value) bool { return v.Term.Kind == query.KindIRI }

// answered reports whether there is an answer, from a query of the given form.
func answered(a *answer.Answer, form query.Form) bool {
	return len(a.Values) > 0 && a.Query != nil && a.Query.Form == form
}
