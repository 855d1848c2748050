package answer

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"karl/gfc"
	"karl/graph"
	"karl/internal/bert"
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
	reasoner *gfc.Reasoner // nil where the model has no GFC
	examples struct {
		sync.Mutex
		found []string
	}
}

// NewService prepares a model for the schema of a graph.
func NewService(ctx context.Context, model *Model, graphs Graphs) (s *Service, err error) {
	s = &Service{Model: model, graphs: graphs, guide: cmp.Or(graphs.Local, graphs.Endpoint)}
	s.Catalog, err = schema.NewCatalog(ctx, s.guide, model.Labels, model.Translator.Relations)
	if err == nil && model.GFC != nil {
		s.reasoner, err = model.GFC.On(ctx, s.guide, s.Catalog)
	}
	return s, err
}

// Close releases what NewService made. The model and the graphs stay open.
func (s *Service) Close() { s.Catalog.Close() }

// link reads a question and finds what its names may mean.
func (s *Service) link(ctx context.Context, req Request) (*linker.Question, error) {
	question, err := Clean(req.Question)
	if err != nil {
		return nil, err
	}
	if len(s.Model.BERT.Tokenize(question)) > min(bert.MaxTokens, s.Model.BERT.Positions) {
		return nil, fmt.Errorf("%w: it has too many words and signs", ErrBadQuestion)
	}
	texts, err := s.Model.BERT.Read(ctx, []string{question}, nil)
	if err != nil {
		return nil, err
	}
	spans, err := s.Model.Tagger.Tag(texts)
	if err != nil {
		return nil, err
	}
	q, err := linker.Link(ctx, s.guide, texts[0], spans[0])
	if err == nil {
		q.Pin(query.IRI(req.Entity))
	}
	return q, err
}

func (s *Service) translate(ctx context.Context, q *linker.Question) ([]*nl2sparql.Reading, error) {
	return s.Model.Translator.Translate(ctx, q, nl2sparql.Search{Graph: s.guide, Catalog: s.Catalog, Beam: nl2sparql.DefaultBeam})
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
