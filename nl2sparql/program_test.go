package nl2sparql

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"karl/dataset"
	"karl/graph"
	"karl/internal/bert"
	"karl/internal/bert/berttest"
	"karl/internal/nn"
	"karl/internal/torch"
	"karl/kb"
	"karl/linker"
	"karl/models"
	"karl/query"
	"karl/schema"
	"karl/synth"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// classroom is the sample graph with some questions written from it, each linked to its gold entities.
type classroom struct {
	encoder *bert.Model
	teacher *Teacher
	lessons []Lesson
}

func newClassroom(t *testing.T, n int) classroom {
	sample := must(kb.LoadBytes(t.Context(), models.SampleName, models.Sample, t.TempDir()))
	t.Cleanup(func() { sample.Close() })
	c := classroom{encoder: berttest.Load(t, bert.MiniLM)}
	c.teacher = &Teacher{Graph: sample, Catalog: must(schema.NewCatalog(t.Context(), sample, schema.NewLabels(c.encoder), nil))}
	for _, q := range must(synth.Questions(t.Context(), sample, synth.Options{N: n, Seed: 3, Lexicon: synth.DBpedia()})) {
		text := &bert.Text{Raw: q.Text, Tokens: c.encoder.Tokenize(q.Text)}
		if n < 100 {
			text = must(c.encoder.Read(t.Context(), []string{q.Text}, nil))[0]
		}
		linked := must(linker.Link(t.Context(), sample, text, nil))
		for _, term := range Named(q.Query) {
			span, _ := linker.Locate(text, q.Mentions[term], "")
			linked.Candidates = append(linked.Candidates, linker.NewCandidate(text, span, graph.Entity{Term: term, Name: q.Mentions[term]}))
		}
		c.lessons = append(c.lessons, Lesson{Question: linked, Gold: q.Query})
	}
	return c
}

func TestProgramsWriteQueriesWithTheGoldAnswers(t *testing.T) {
	c := newClassroom(t, 600)
	answers := func(q *query.Query) (terms []query.Term) {
		for _, v := range must(c.teacher.Graph.Run(t.Context(), q)).Values {
			terms = append(terms, v.Term)
		}
		return terms
	}
	relations, used, lowered := map[string]*schema.Item{}, map[Op]bool{}, 0
	for _, item := range c.teacher.Catalog.Relations.Items {
		relations[item.IRI] = item
	}
	for _, l := range c.lessons {
		program := lowering{question: l.Question, catalog: c.teacher.Catalog, relations: relations, gold: l.Gold}.lower()
		if program == nil {
			continue
		}
		lowered++
		d := &draft{}
		for _, a := range program {
			d, used[a.Op] = d.then(a), true
		}
		written := d.query(l.Gold.Form)
		if !query.Equal(must(query.Parse(written.String())), written) {
			t.Errorf("%q: the query does not read back:\n%s", l.Question.Raw, written)
		}
		gold := dataset.Question{Answers: answers(l.Gold), HasAnswers: true}
		if d.inner == nil && dataset.Score(gold, dataset.Reply{Answers: answers(written)}).Answers.F1() < 1 {
			t.Errorf("%q: got\n%s\nwant the answers of\n%s", l.Question.Raw, written, l.Gold)
		}
	}
	if lowered < len(c.lessons)*97/100 {
		t.Errorf("only %d of %d questions have a program", lowered, len(c.lessons))
	}
	for _, op := range []Op{Count, Ask, Highest, Lowest, Or, With, Without, Except, Above, Below, Top, Tally, Class} {
		if !used[op] {
			t.Errorf("no program has the operator %d", op)
		}
	}
}

func TestEveryProgramThatTheGrammarAllowsRuns(t *testing.T) {
	c, random, finished := newClassroom(t, 200), rand.New(rand.NewPCG(1, 2)), 0
	pick := func(items []*schema.Item) *schema.Item { return items[1+random.IntN(len(items)-1)] }
	for _, l := range slices.Repeat(c.lessons, 5) {
		d := &draft{}
		for tries := 0; tries < 300 && !d.last().Op.ends() && len(d.actions) < maxActions; tries++ {
			a := Action{Op: Op(random.IntN(opCount))}
			if !d.allows(a.Op, l.Question) || a.Op == OffTopic || a.Op == Foreign {
				continue
			}
			switch a.Op.argument() {
			case candidateArgument:
				if a.Candidate = &l.Question.Candidates[random.IntN(len(l.Question.Candidates))]; !d.admits(a.Op, a.Candidate) {
					continue
				}
			case relationArgument:
				a.Item, a.Inverse = pick(c.teacher.Catalog.Relations.Items), random.IntN(2) == 0
			case classArgument:
				a.Item = pick(c.teacher.Catalog.Classes.Items)
			}
			d = d.then(a)
		}
		if form, ok := forms[d.last().Op]; ok {
			finished++
			q := d.query(form)
			if _, err := query.Parse(q.String()); err != nil {
				t.Fatalf("%v:\n%s", err, q)
			}
			if _, err := c.teacher.Graph.Run(t.Context(), q); err != nil {
				t.Fatalf("%v:\n%s", err, q)
			}
		}
	}
	if finished < len(c.lessons) {
		t.Errorf("only %d programs came to an end", finished)
	}
}

func TestDecodingStepByStepEqualsDecodingAtOnce(t *testing.T) {
	c := newClassroom(t, 8)
	var m *Model
	defer must(nn.Init(c.encoder.Device, 1, func(b nn.Builder) { m = New(b, DefaultConfig(), c.encoder) })).Free()
	for _, l := range c.lessons {
		x := must(c.teacher.Teach(t.Context(), l, rand.New(rand.NewPCG(1, 1))))
		var atOnce, stepwise []float32
		err := torch.Run(torch.Mode{Device: c.encoder.Device}, func(s *torch.Scope) {
			e, past := m.encode(s, []*linker.Question{l.Question}, c.teacher.Catalog, nil), make([]nn.Memory, m.DecoderLayers)
			atOnce = m.decode(e, [][]view{x.views}, make([]nn.Memory, m.DecoderLayers), nil).Floats()
			for _, v := range x.views {
				stepwise = append(stepwise, m.decode(e, [][]view{{v}, {v}}, past, nil).Floats()[m.Width:]...)
			}
		})
		if err != nil {
			t.Fatal(err)
		}
		if !slices.EqualFunc(atOnce, stepwise, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }) {
			t.Errorf("%q: the states differ", l.Question.Raw)
		}
	}
}
