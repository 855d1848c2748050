package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"

	"karl/answer"
	"karl/dataset"
	"karl/graph"
	"karl/internal/bert"
	"karl/kb"
	"karl/linker"
	"karl/models"
	"karl/nl2sparql"
	"karl/query"
	"karl/schema"
	"karl/synth"
)

// corpus is the questions on one graph.
type corpus struct {
	graph   graph.Graph
	owned   *kb.KB          // the graph, where training opened it
	catalog *schema.Catalog // that the lessons' examples point into
	lessons []*lesson
}

// lesson is one question on its way to being an example.
type lesson struct {
	dataset.Question
	fromFile bool
	repeats  int     // in an epoch
	weight   float64 // of its loss

	text    *bert.Text
	names   []linker.Span  // of each of nl2sparql.Named; nil where one was not found
	named   []graph.Entity // those entities
	tagged  []linker.Span
	example *nl2sparql.Example
}

func (c *corpus) add(questions []dataset.Question, fromFile bool, repeats int) {
	for _, q := range questions {
		text, err := answer.Clean(q.Text)
		if q.Text = text; err == nil && (q.Query != nil || q.Kind == dataset.KindOffTopic || q.Kind == dataset.KindForeign) {
			c.lessons = append(c.lessons, &lesson{Question: q, fromFile: fromFile, repeats: repeats, weight: 1})
		}
	}
}

func (c *corpus) close() {
	if c.catalog != nil {
		c.catalog.Close()
	}
	if c.owned != nil {
		c.owned.Close()
	}
}

// smallFile is the size below which a file's questions are repeated more, so that the other files do not drown them.
const smallFile = 1000

// gather reads and writes all the questions.
func (r *run) gather(ctx context.Context) error {
	main := &corpus{graph: r.Graph}
	for _, file := range r.Questions {
		if len(file) < smallFile {
			main.add(file, true, 4)
		} else {
			main.add(file, true, 2)
		}
	}
	writers := []func() ([]dataset.Question, error){
		func() ([]dataset.Question, error) {
			return synth.Questions(ctx, r.Graph, synth.Options{N: r.Chains, Seed: r.Seed, Lexicon: synth.DBpedia(), Chains: true})
		},
		func() ([]dataset.Question, error) {
			return synth.Questions(ctx, r.Graph, synth.Options{N: r.Synthetic, Seed: r.Seed, Lexicon: synth.DBpedia()})
		},
		func() ([]dataset.Question, error) {
			return synth.Swap(ctx, r.Graph, slices.Concat(r.Questions...), r.Swapped, r.Seed)
		},
		func() ([]dataset.Question, error) { return synth.Fill(ctx, r.Graph, r.Templates, r.Filled, r.Seed) },
		func() ([]dataset.Question, error) { return synth.Refusals(r.Refusals, r.Seed), nil },
	}
	written, others := make([][]dataset.Question, len(writers)), make([]*corpus, r.Worlds+1)
	err := r.each(ctx, "writing questions", len(writers)+len(others), func(i int) (err error) {
		switch world := i - len(writers); {
		case world < 0:
			written[i], err = writers[i]()
		case world < r.Worlds:
			others[world], err = r.invent(ctx, r.Seed*1_000_000+uint64(world), r.PerWorld)
		case r.Sample > 0:
			others[world], err = r.synthesise(ctx, models.SampleName, models.Sample, synth.Options{N: r.Sample, Seed: r.Seed, Lexicon: synth.DBpedia()})
		}
		return err
	})
	main.add(written[0], false, 2) // the chains
	main.add(slices.Concat(written[1:]...), false, 1)
	r.corpora = append([]*corpus{main}, slices.DeleteFunc(others, func(c *corpus) bool { return c == nil })...)
	if err != nil {
		return err
	}

	// A question that is to measure the model must not teach it, even where a template happens to write it.
	held, id := map[uint32]bool{}, xxh3.New()
	for _, q := range r.Dev {
		held[answer.Fingerprint(q.Text)] = true
	}
	fmt.Fprint(id, r.Encoder.Name, r.Config, r.Reward != nil, r.Epochs, r.Rate, r.Seed)
	if r.From != nil {
		fmt.Fprint(id, r.From.Version)
	}
	for _, c := range r.corpora {
		c.lessons = slices.DeleteFunc(c.lessons, func(l *lesson) bool { return held[answer.Fingerprint(l.Text)] })
		for _, l := range c.lessons {
			fmt.Fprint(id, l.Text, l.Query)
		}
	}
	r.id = fmt.Sprintf("%016x", id.Sum64())
	if len(r.lessons()) == 0 {
		return errors.New("there is no question with a query to train on")
	}
	r.logf("%d questions on %d graphs", len(r.lessons()), len(r.corpora))
	return nil
}

// invent makes up a graph, with n questions.
func (r *run) invent(ctx context.Context, seed uint64, n int) (*corpus, error) {
	world := synth.Invent(seed)
	return r.synthesise(ctx, fmt.Sprintf("world-%d.nt", seed), world.NTriples, synth.Options{N: n, Seed: seed, Lexicon: world.Lexicon})
}

func (r *run) synthesise(ctx context.Context, name string, triples []byte, o synth.Options) (*corpus, error) {
	index, err := kb.LoadBytes(ctx, name, triples, filepath.Join(r.Work, "graphs"))
	if err != nil {
		return nil, err
	}
	c := &corpus{graph: index, owned: index}
	questions, err := synth.Questions(ctx, index, o)
	c.add(questions, false, 1)
	return c, err
}

// catalogue embeds the schema of each graph.
func (r *run) catalogue(ctx context.Context) error {
	for _, c := range r.corpora {
		catalog, err := schema.NewCatalog(ctx, c.graph, r.model.Labels, r.model.Translator.Relations)
		if err != nil {
			return err
		}
		c.catalog = catalog
	}
	return nil
}

func (r *run) lessons() (all []*lesson) {
	for _, c := range r.corpora {
		all = append(all, c.lessons...)
	}
	return all
}

// minUses is how many questions must use a relation or a class for it to get an offset of its own.
const minUses = 3

// familiarConfig returns the model's shape, with the relations and classes that the main graph's questions use often.
func (r *run) familiarConfig(ctx context.Context) (nl2sparql.Config, error) {
	described, err := r.Graph.Schema(ctx)
	if err != nil {
		return r.Config, err
	}
	declared, relations, classes := map[string]graph.Relation{}, map[string]int{}, map[string]int{}
	for _, relation := range described.Relations {
		relation.Count = 0
		declared[relation.IRI] = relation
	}
	for _, l := range r.corpora[0].lessons {
		if l.Query != nil {
			for p := range l.Query.Where.AllPatterns() {
				if p.P.Value == query.Type {
					classes[p.O.Value]++
				} else if p.P.Kind == query.KindIRI {
					relations[p.P.Value]++
				}
			}
		}
	}
	frequent := func(uses map[string]int) []string {
		maps.DeleteFunc(uses, func(iri string, n int) bool { return n < minUses || !graph.Answerable(iri) })
		return slices.Sorted(maps.Keys(uses))
	}
	config := r.Config
	config.Classes = frequent(classes)
	for _, iri := range frequent(relations) {
		config.Relations = append(config.Relations, cmp.Or(declared[iri], graph.Relation{IRI: iri, Label: graph.Words(iri)}))
	}
	return config, nil
}
