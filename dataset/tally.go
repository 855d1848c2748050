package dataset

// Tally adds up results. The zero Tally is ready for use.
type Tally struct {
	questions, answered, withAnswers, withQueries, hits int

	counts                               Match
	precision, qaldPrecision, recall, f1 float64
	c2kb, p2kb, re2kb                    float64
}

// Summary holds the scores of a set of questions. The answer scores cover the WithAnswers questions
// whose gold answers are known, and the query scores the WithQueries whose gold query was read.
// A score that covers no question is 0.
type Summary struct {
	Questions int     `json:"questions"`
	Answered  float64 `json:"answered"` // the share of Questions that got an answer

	WithAnswers    int     `json:"with_gold_answers"`
	MacroPrecision float64 `json:"macro_precision"`
	MacroRecall    float64 `json:"macro_recall"`
	MacroF1        float64 `json:"macro_f1"`
	MacroF1QALD    float64 `json:"macro_f1_qald"` // rewards abstaining: read it beside MacroF1 and Answered
	MicroPrecision float64 `json:"micro_precision"`
	MicroRecall    float64 `json:"micro_recall"`
	MicroF1        float64 `json:"micro_f1"`
	HitsAt1        float64 `json:"hits_at_1"`

	WithQueries int     `json:"with_gold_queries"`
	C2KB        float64 `json:"c2kb"` // macro F1, as are the next two
	P2KB        float64 `json:"p2kb"`
	RE2KB       float64 `json:"re2kb"`
}

// Add counts one question's result.
func (t *Tally) Add(r Result) {
	t.questions++
	if r.Answered {
		t.answered++
	}
	if r.Hit {
		t.hits++
	}
	if m := r.Answers; m != nil {
		t.withAnswers++
		t.counts = Match{t.counts.Gold + m.Gold, t.counts.Given + m.Given, t.counts.Right + m.Right, t.counts.Found + m.Found}
		t.precision += m.Precision()
		t.qaldPrecision += m.qaldPrecision()
		t.recall += m.Recall()
		t.f1 += m.F1()
	}
	if r.C2KB != nil {
		t.withQueries++
		t.c2kb += r.C2KB.F1()
		t.p2kb += r.P2KB.F1()
		t.re2kb += r.RE2KB.F1()
	}
}

// Summary returns the scores of the results so far.
func (t *Tally) Summary() Summary {
	s := Summary{
		Questions:   t.questions,
		Answered:    mean(float64(t.answered), t.questions),
		WithAnswers: t.withAnswers,
		WithQueries: t.withQueries,
		C2KB:        mean(t.c2kb, t.withQueries),
		P2KB:        mean(t.p2kb, t.withQueries),
		RE2KB:       mean(t.re2kb, t.withQueries),
	}
	if n := t.withAnswers; n > 0 {
		s.MacroPrecision, s.MacroRecall, s.MacroF1 = mean(t.precision, n), mean(t.recall, n), mean(t.f1, n)
		s.MacroF1QALD = harmonic(mean(t.qaldPrecision, n), s.MacroRecall)
		s.MicroPrecision, s.MicroRecall, s.MicroF1 = t.counts.Precision(), t.counts.Recall(), t.counts.F1()
		s.HitsAt1 = mean(float64(t.hits), n)
	}
	return s
}
