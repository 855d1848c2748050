package handlers

import (
	"slices"
	"strings"

	"karl/answer"
	"karl/graph"
)

// understood shows how a question was read, with links that read it otherwise.
type understood struct {
	Spans    []span
	Names    []linkedName
	Readings []choice
	Anyway   string // the link that answers with a reading that was too unsure
}

// span is a piece of the question: a marked one, or the text between two.
type span struct {
	Text  string
	Shade int // how strongly it is marked, or 0
}

// marking says how strongly to mark some bytes of the question.
type marking struct{ start, end, shade int }

// mark cuts a question at markings that are in order. One that overlaps the last is left out.
func mark(question string, markings []marking) []span {
	var spans []span
	done := 0
	for _, m := range markings {
		if m.start >= done {
			spans = append(spans, span{Text: question[done:m.start]}, span{question[m.start:m.end], m.shade})
			done = m.end
		}
	}
	return append(spans, span{Text: question[done:]})
}

// linkedName is a name that needs a word: it is not its entity's label, or it may mean something else.
type linkedName struct {
	Text   string
	Plain  bool // it is its entity's label
	Entity shown
	Others []choice
}

func (h *Handlers) understand(req answer.Request, a *answer.Answer) understood {
	u := understood{Spans: mark(a.Question, each(a.Links, func(l answer.Link) marking { return marking{l.Start, l.End, 1} }))}
	for _, l := range a.Links {
		name := a.Question[l.Start:l.End]
		plain, others := strings.EqualFold(name, l.Entity.Label), h.otherEntities(req.Question, l)
		if !plain || len(others) > 0 {
			u.Names = append(u.Names, linkedName{Text: name, Plain: plain, Entity: show(l.Entity, ""), Others: others})
		}
	}

	readAs := func(key string) string {
		return h.href("/", answer.Request{Question: req.Question, Entity: req.Entity, Reading: key})
	}
	u.Readings = each(a.Others, func(r answer.Reading) choice {
		return choice{Text: r.Words, Detail: percent(r.Confidence), Href: readAs(r.Key)}
	})
	if a.Reason == answer.Unsure && a.Key != "" && a.Key != req.Reading {
		u.Anyway = readAs(a.Key)
	}
	return u
}

// otherEntities links to what else a name may mean. Namesakes are told apart by their IRIs.
func (h *Handlers) otherEntities(question string, l answer.Link) []choice {
	var choices []choice
	for _, other := range l.Others {
		if !isEntity(other) {
			continue
		}
		c := choice{Text: other.Label, Href: h.href("/", answer.Request{Question: question, Entity: other.Term.Value})}
		namesake := func(v graph.Value) bool { return v.Label == other.Label && v.Term != other.Term }
		if namesake(l.Entity) || slices.ContainsFunc(l.Others, namesake) {
			c.Detail = graph.LocalName(other.Term.Value)
		}
		choices = append(choices, c)
	}
	return choices
}
