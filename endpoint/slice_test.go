package endpoint_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"karl/dataset"
	"karl/endpoint"
	"karl/graph"
	"karl/kb"
	"karl/query"
)

// These measurements need an endpoint that holds the DBpedia slice, at KARL_TEST_SLICE_ENDPOINT, and ../shared.

var devSets = []string{"lcquad", "qald9", "simple", "everyday"}

func sliceClient(t *testing.T) *endpoint.Client {
	t.Helper()
	url := os.Getenv("KARL_TEST_SLICE_ENDPOINT")
	if url == "" {
		t.Skip("set KARL_TEST_SLICE_ENDPOINT to an endpoint that holds the DBpedia slice")
	}
	client, err := endpoint.New(endpoint.Config{URL: url, DefaultGraph: os.Getenv("KARL_TEST_SLICE_GRAPH"), NoCache: true})
	if err != nil {
		t.Fatal(err)
	}
	start := time.Now()
	schema, err := client.Schema(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%d relations and %d classes in %d trips, %s", len(schema.Relations), len(schema.Classes), client.RoundTrips(), time.Since(start))
	return client
}

// devQuestions returns a set's questions that have a query, or with -short about 40 of them.
func devQuestions(t *testing.T, set string) []dataset.Question {
	t.Helper()
	path := filepath.Join("..", "..", "shared", "data", "dbpedia", "answerable", set+".dev.json")
	if _, err := os.Stat(path); err != nil {
		t.Skip("needs ../shared")
	}
	all, err := dataset.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	var questions []dataset.Question
	for i, q := range all {
		if q.Query != nil && (!testing.Short() || i%(len(all)/40) == 0) {
			questions = append(questions, q)
		}
	}
	return questions
}

type timings []time.Duration

func (ts *timings) since(start time.Time) {
	*ts = append(*ts, time.Since(start).Round(time.Millisecond))
}

func (ts timings) String() string {
	slices.Sort(ts)
	return "median " + ts[len(ts)/2].String() + ", longest " + ts[len(ts)-1].String()
}

func TestSliceGoldQueries(t *testing.T) {
	client := sliceClient(t)
	for _, set := range devSets {
		questions, right := devQuestions(t, set), 0
		var times timings
		for _, q := range questions {
			start := time.Now()
			result, err := client.Run(t.Context(), q.Query)
			times.since(start)
			if err != nil {
				t.Errorf("%s\n%v", q.Query, err)
				continue
			}
			if got, want := canonical(termsOf(result)), canonical(q.Answers); slices.Equal(got, want) {
				right++
			} else {
				t.Logf("%s\ngot %.200s\nwant %.200s", q.Query, strings.Join(got, " "), strings.Join(want, " "))
			}
		}
		t.Logf("%s: %d of %d right; %s", set, right, len(questions), times)
		if right*100 < len(questions)*95 {
			t.Errorf("%s: fewer than 95%% are right", set)
		}
	}
}

// spans returns every run of up to 8 words of a question. The one most like each gold entity's name is also Loose,
// as if a model had picked it out.
func spans(question string, gold []query.Term) []graph.Name {
	words := strings.Fields(strings.NewReplacer("?", "", "'s ", " 's ").Replace(strings.TrimRight(question, ". ")))
	var names []graph.Name
	for i := range words {
		for j := i + 1; j <= min(len(words), i+8); j++ {
			names = append(names, graph.Name{Text: strings.Trim(strings.Join(words[i:j], " "), ",")})
		}
	}
	plain := names
	for _, entity := range gold {
		own := trigrams(graph.LocalName(entity.Value))
		likeness := func(n graph.Name) int {
			score := 0
			for trigram := range trigrams(n.Text) {
				score += map[bool]int{true: 2, false: -1}[own[trigram]]
			}
			return score
		}
		likest := slices.MaxFunc(plain, func(a, b graph.Name) int { return likeness(a) - likeness(b) })
		names = append(names, graph.Name{Text: likest.Text, Loose: true})
	}
	return names
}

func trigrams(name string) map[string]bool {
	name = " " + graph.Fold(name) + " "
	set := map[string]bool{}
	for i := range len(name) - 2 {
		set[name[i:i+3]] = true
	}
	return set
}

func entitiesOf(q *query.Query) []query.Term {
	return slices.DeleteFunc(q.Terms(), func(t query.Term) bool { return !strings.HasPrefix(t.Value, query.DBR) })
}

// TestSliceLookup compares how many gold entities the endpoint finds with the local index at KARL_TEST_SLICE_INDEX.
func TestSliceLookup(t *testing.T) {
	client := sliceClient(t)
	path := os.Getenv("KARL_TEST_SLICE_INDEX")
	if path == "" {
		t.Skip("set KARL_TEST_SLICE_INDEX to an index of the DBpedia slice")
	}
	local, err := kb.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer local.Close()
	for _, set := range devSets {
		var total, foundLocally, foundRemotely int
		var times timings
		for _, q := range devQuestions(t, set) {
			gold := entitiesOf(q.Query)
			names := spans(q.Text, gold)
			near := must(local.Lookup(t.Context(), names))(t)
			start := time.Now()
			far := must(client.Lookup(t.Context(), names))(t)
			times.since(start)
			for _, entity := range gold {
				is := func(e graph.Entity) bool { return e.Term == entity }
				total++
				all := slices.Concat(near...)
				at := slices.IndexFunc(all, is)
				if at >= 0 {
					foundLocally++
				}
				if slices.ContainsFunc(slices.Concat(far...), is) {
					foundRemotely++
				} else if at >= 0 {
					t.Logf("lost %q (match %d) in %q", all[at].Name, all[at].Match, q.Text)
				}
			}
		}
		t.Logf("%s: of %d entities, %d found locally and %d on the endpoint; %s", set, total, foundLocally, foundRemotely, times)
		if (foundLocally-foundRemotely)*10 > total {
			t.Errorf("%s: the endpoint loses more than a tenth of the entities", set)
		}
	}
}

// TestSliceRelations probes the entities and the variables of each gold query, and expects to find its relations.
func TestSliceRelations(t *testing.T) {
	client := sliceClient(t)
	for _, set := range devSets {
		var total, found int
		var times timings
		for _, q := range devQuestions(t, set) {
			if q.Query.Form == query.Ask {
				continue
			}
			var probes []graph.Probe
			var wanted []graph.Edge
			for _, p := range q.Query.Where.Patterns {
				if p.P.IsVar() || !graph.Answerable(p.P.Value) {
					continue
				}
				for i, end := range []query.Term{p.S, p.O} {
					probe := graph.Probe{Focus: end}
					if end.IsVar() {
						probe.Where = q.Query.Where
					}
					probes, wanted = append(probes, probe), append(wanted, graph.Edge{Relation: p.P.Value, Inverse: i == 1})
				}
			}
			start := time.Now()
			profiles, err := client.Relations(t.Context(), probes)
			times.since(start)
			if err != nil {
				t.Errorf("%s\n%v", q.Query, err)
			}
			for i, profile := range profiles {
				total++
				if slices.ContainsFunc(profile.Edges, func(e graph.Edge) bool { e.Count = 0; return e == wanted[i] }) {
					found++
				} else {
					t.Logf("no %v at %v among %d values", wanted[i], probes[i].Focus, profile.Size)
				}
			}
		}
		t.Logf("%s: %d of %d relations found; %s", set, found, total, times)
		if found*100 < total*97 {
			t.Errorf("%s: fewer than 97%% of the relations were found", set)
		}
	}
}
