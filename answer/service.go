package answer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/google/uuid"
	"golang.org/x/text/unicode/norm"

	"karl/graph"
	"karl/linker"
	"karl/nl2sparql"
	"karl/query"
	"karl/schema"
)

// Graphs are where a service finds its facts. It needs at least one. With both, the local graph links and guides,
// and the endpoint executes.
type Graphs struct {
	Local, Endpoint graph.Graph
	LocalVersion    string
}

// Service answers questions. It is safe for concurrent use.
type Service struct {
	Model   *Model
	Catalog *schema.Catalog

	graphs   Graphs
	guide    graph.Graph
	examples struct {
		sync.Mutex
		found []string
	}
}

// NewService prepares a model for the schema of a graph.
func NewService(ctx context.Context, model *Model, graphs Graphs) (s *Service, err error) {
	s = &Service{Model: model, graphs: graphs, guide: cmp.Or(graphs.Local, graphs.Endpoint)}
	s.Catalog, err = schema.NewCatalog(ctx, s.guide, model.Labels, model.Translator.Relations)
	return s, err
}

// Close releases what NewService made. The model and the graphs stay open.
func (s *Service) Close() { s.Catalog.Close() }

// maxOthers is how many other readings an answer offers, of those with at least the confidence minOther.
const maxOthers, minOther = 3, 0.01

// Ask answers a question. Having no answer is not an error. The errors are those of the graph, and ErrBadQuestion.
func (s *Service) Ask(ctx context.Context, req Request) (*Answer, error) {
	start := time.Now()
	q, readings, err := s.understand(ctx, req)
	if err != nil {
		return nil, err
	}
	var unchecked error
	if s.graphs.Local != nil && s.graphs.Endpoint != nil {
		unchecked = s.revive(ctx, readings)
	}
	a := &Answer{ID: uuid.NewString(), Question: q.Raw, Source: None, Model: s.Model.Version, KB: s.graphs.LocalVersion}
	a.trace = trace{q, readings}
	choices, threshold := s.Model.Ranker.rank(s.contenders(q, readings)), s.Model.Ranker.Threshold
	if req.Entity != "" {
		threshold /= 4 // the asker has vouched for a name that the model doubted
	}
	if i := slices.IndexFunc(choices, func(r ranked) bool { return req.Reading != "" && r.public().Key == req.Reading }); i >= 0 {
		chosen := choices[i]
		choices, threshold = slices.Insert(slices.Delete(choices, i, i+1), 0, chosen), 0
	}

	var run execution
	if len(choices) > 0 && choices[0].confidence >= threshold {
		if run, err = s.execute(ctx, choices[0].Reading); err != nil {
			return nil, err
		}
		if len(run.Values) > 0 {
			s.fill(ctx, a, q, choices[0], run)
		}
	}
	if a.Source == None {
		if unchecked != nil {
			return nil, unchecked
		}
		a.decline(q, readings, choices, run.Result != nil)
	}
	for _, r := range choices {
		if len(a.Others) == maxOthers || r.confidence < minOther {
			continue
		}
		if other := r.public(); other.Key != a.Key || a.Reason == Unsure {
			a.Others = append(a.Others, other)
		}
	}
	a.Elapsed = time.Since(start)
	return a, nil
}

// understand links a question and decodes its readings.
func (s *Service) understand(ctx context.Context, req Request) (*linker.Question, []*nl2sparql.Reading, error) {
	question, err := Clean(req.Question)
	if err != nil {
		return nil, nil, err
	}
	texts, err := s.Model.BERT.Read(ctx, []string{question}, nil)
	if err != nil {
		return nil, nil, err
	}
	if len(s.Model.BERT.Tokenize(question)) > len(texts[0].Tokens) {
		return nil, nil, fmt.Errorf("%w: it has too many words and signs", ErrBadQuestion)
	}
	spans, err := s.Model.Tagger.Tag(texts)
	if err != nil {
		return nil, nil, err
	}
	q, err := linker.Link(ctx, s.guide, texts[0], spans[0])
	if err != nil {
		return nil, nil, err
	}
	q.Pin(query.IRI(req.Entity))
	readings, err := s.Model.Translator.Translate(ctx, q, nl2sparql.Search{Graph: s.guide, Catalog: s.Catalog, Beam: nl2sparql.DefaultBeam})
	return q, readings, err
}

// Clean returns a question as it is read: composed, with single spaces and no invisible characters.
// The error wraps ErrBadQuestion.
func Clean(question string) (string, error) {
	if !utf8.ValidString(question) {
		return "", fmt.Errorf("%w: it is not valid UTF-8", ErrBadQuestion)
	}
	question = strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Cf, r):
			return -1
		case unicode.IsControl(r):
			return ' '
		case r == '’':
			return '\''
		}
		return r
	}, norm.NFC.String(question))), " ")
	switch n := utf8.RuneCountInString(question); {
	case n == 0:
		return "", fmt.Errorf("%w: it is empty", ErrBadQuestion)
	case n > MaxQuestion:
		return "", fmt.Errorf("%w: it has %d characters, and the limit is %d", ErrBadQuestion, n, MaxQuestion)
	}
	return question, nil
}
