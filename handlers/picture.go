package handlers

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"karl/query"
)

// The picture's measures, in pixels. The server cannot measure text, so letterWidth is a generous guess.
const (
	letterWidth = 8
	boxHeight   = 32
	boxPadding  = 24
	rowHeight   = 104
	columnGap   = 14
	maxLetters  = 24
)

// picture is a query drawn as trees that hang from its answer. A term that closes a cycle is drawn twice.
type picture struct {
	Width, Height int
	Nodes         []node
	Edges         []edge
	Steps         []string // what the drawing cannot show: filters, order, counting
	Description   string   // the drawing in words
}

// box is a label, centred on a point.
type box struct {
	Text        string
	X, Y, Width int
}

// Left is the x of the box's left side.
func (b box) Left() int { return b.X - b.Width/2 }

type node struct {
	box
	Class string // target, variable or constant
}

type edge struct {
	box
	Path  string // from the subject to the object
	Class string // empty, either or not
}

// arc is a pattern that waits to be drawn.
type arc struct {
	query.Pattern
	class string
}

// tree is a term with the arcs that hang from it.
type tree struct {
	term     query.Term
	from     arc // the arc to its parent
	children []*tree
	width    int
}

// sketch is a picture in the making.
type sketch struct {
	picture
	names  names
	target query.Term
	arcs   []arc
}

// draw returns the picture of a query, or nil if it has no patterns.
func draw(q *query.Query, n names) *picture {
	s := sketch{names: n, target: q.Target}
	s.collect(q.Where, "")
	if len(s.arcs) == 0 {
		return nil
	}
	s.Steps = append(s.Steps, n.steps(q)...)
	s.Description = strings.Join(each(s.arcs, func(a arc) string {
		return n.term(a.S) + ", " + s.label(a) + ", " + n.term(a.O)
	}), "; ")
	for len(s.arcs) > 0 {
		root := s.arcs[0].S
		if s.next(q.Target) >= 0 {
			root = q.Target
		}
		t := s.grow(root, arc{})
		s.place(t, s.Width, boxHeight/2+2)
		s.Width += t.width
	}
	return &s.picture
}

func (s *sketch) collect(g query.Group, class string) {
	for _, p := range g.Patterns {
		s.arcs = append(s.arcs, arc{p, class})
	}
	for _, condition := range s.names.conditions(g) {
		s.Steps = append(s.Steps, qualifiers[class]+condition)
	}
	for _, side := range slices.Concat(g.Unions...) {
		if class == "not" {
			s.collect(side, class)
		} else {
			s.collect(side, "either")
		}
	}
	for _, absent := range g.NotExists {
		s.collect(absent, "not")
	}
}

var qualifiers = map[string]string{"either": "either: ", "not": "not: "}

func (s *sketch) label(a arc) string { return qualifiers[a.class] + s.names.relation(a.P) }

// next returns the index of an arc at t that is not drawn yet, or -1.
func (s *sketch) next(t query.Term) int {
	return slices.IndexFunc(s.arcs, func(a arc) bool { return a.S == t || a.O == t })
}

// grow takes the arcs that can be reached from a term. Below the root, a constant is a leaf.
func (s *sketch) grow(term query.Term, from arc) *tree {
	t := &tree{term: term, from: from}
	var own []arc
	for i := s.next(term); i >= 0 && (term.IsVar() || from == arc{}); i = s.next(term) {
		own = append(own, s.arcs[i])
		s.arcs = slices.Delete(s.arcs, i, i+1)
	}
	for _, a := range own {
		other := a.O
		if other == term {
			other = a.S
		}
		t.children = append(t.children, s.grow(other, a))
	}
	t.width = max(t.span(), newBox(s.names.term(term), 0, 0).Width+columnGap, newBox(s.label(from), 0, 0).Width)
	return t
}

// span is the width of a tree's children.
func (t *tree) span() (width int) {
	for _, child := range t.children {
		width += child.width
	}
	return width
}

// place draws a tree whose column starts at left, and returns its root.
func (s *sketch) place(t *tree, left, y int) box {
	root := node{box: newBox(s.names.term(t.term), left+t.width/2, y), Class: "constant"}
	switch {
	case t.term == s.target:
		root.Class = "target"
	case t.term.IsVar():
		root.Class = "variable"
	}
	s.Nodes = append(s.Nodes, root)
	s.Height = max(s.Height, y+boxHeight/2+2)

	left += (t.width - t.span()) / 2
	for i, child := range t.children {
		below := s.place(child, left, y+rowHeight)
		left += child.width
		// Arcs leave the root side by side, bend to their column, and then run straight down through their label.
		x := root.X + (2*i+1-len(t.children))*min(7, root.Width/(3*len(t.children)))
		top, bend, bottom := y+boxHeight/2+2, y+rowHeight/2, below.Y-boxHeight/2-2
		path := fmt.Sprintf("M%d %d v8 C%[1]d %[3]d %[4]d %[5]d %[4]d %[3]d V%[6]d", x, top, bend, below.X, top+8, bottom)
		if child.from.S != t.term {
			path = fmt.Sprintf("M%[4]d %[6]d V%[3]d C%[4]d %[5]d %[1]d %[3]d %[1]d %[5]d V%[2]d", x, top, bend, below.X, top+8, bottom)
		}
		s.Edges = append(s.Edges, edge{box: newBox(s.label(child.from), below.X, bend+9), Path: path, Class: child.from.class})
	}
	return root.box
}

func newBox(text string, x, y int) box {
	if letters := []rune(text); len(letters) > maxLetters {
		text = string(letters[:maxLetters-1]) + "…"
	}
	return box{Text: text, X: x, Y: y, Width: utf8.RuneCountInString(text)*letterWidth + boxPadding}
}
