package calibrate_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"karl/answer"
	"karl/calibrate"
	"karl/dataset"
	"karl/endpoint"
	"karl/internal/bert"
	"karl/internal/bert/berttest"
	"karl/internal/sparqltest"
	"karl/models"
	"karl/query"
)

var staff = strings.Fields("Abbott Barnes Carver Dalton Ellis Foster Garner Hale Ingram Jarvis Keane Lowell")

// firm returns a graph of people, each with a manager, a mentor and an office, under the given names for the first and last.
func firm(manager, office string) string {
	const mentor = "mentor"
	var turtle strings.Builder
	for i, name := range staff {
		fmt.Fprintf(&turtle, ":Anna_%s :%s :Peter_%s ; :%s :Maria_%s ; :%s :%s .\n", name, manager, staff[(i+1)%len(staff)],
			mentor, staff[(i+5)%len(staff)], office, []string{"Leeds", "Porto", "Graz"}[i%3])
	}
	for term := range strings.FieldsSeq(turtle.String()) {
		if name := strings.TrimPrefix(term, ":"); name != term && !slices.Contains([]string{manager, mentor, office}, name) {
			fmt.Fprintf(&turtle, "%s <%s> %q .\n", term, query.Label, strings.ReplaceAll(name, "_", " "))
		}
	}
	return turtle.String()
}

// about returns feedback that says, of some people, that a wording asks for a relation.
func about(wording, relation string, people ...string) (feedback []calibrate.Feedback) {
	for _, name := range people {
		q := must(query.Parse(fmt.Sprintf("SELECT ?x { <http://example.org/Anna_%s> <http://example.org/%s> ?x }", name, relation)))
		feedback = append(feedback, calibrate.Feedback{Question: dataset.Question{ID: relation + name, Text: fmt.Sprintf(wording, "Anna "+name), Query: q}})
	}
	return feedback
}

// firmInput is for the shipped model on a graph.
func firmInput(t *testing.T, turtle string) calibrate.Input {
	model := must(answer.LoadModel(t.Context(), "shipped", models.KARL, "", bert.Options{Cache: berttest.Cache(t)}))
	t.Cleanup(model.Close)
	return calibrate.Input{Model: model, Graphs: answer.Graphs{Local: indexTurtle(t, turtle)}, Work: filepath.Join(t.TempDir(), "run")}
}

// promoted returns the new model of a run, and a function that gives its first answer to a question.
func promoted(t *testing.T, in calibrate.Input, result *calibrate.Result) (*answer.Model, func(string) string) {
	t.Helper()
	if !result.Report.Promote {
		t.Fatalf("not promoted: %+v", result.Report)
	}
	model := must(in.Model.Reload(result.Model))
	if model.Version != result.Report.NewModel {
		t.Errorf("the model is %s, and the report says %s", model.Version, result.Report.NewModel)
	}
	s := must(answer.NewService(t.Context(), model, in.Graphs))
	t.Cleanup(s.Close)
	return model, func(question string) string {
		if a := must(s.Ask(t.Context(), answer.Request{Question: question})); len(a.Values) > 0 {
			return a.Values[0].Label
		}
		return ""
	}
}

func caseIDs(cases []calibrate.Case) (ids []string) {
	for _, c := range cases {
		ids = append(ids, c.ID)
	}
	return ids
}

func TestARunFollowsRenamesRepairsQueriesAndLearnsCorrections(t *testing.T) {
	in := firmInput(t, firm("P1", "P2"))
	in.Before = must(calibrate.TakeSnapshot(t.Context(), indexTurtle(t, firm("manager", "office")+":Anna_Hale :badge 7 .")))
	answered := func(id, text, name string) calibrate.Feedback {
		return calibrate.Feedback{Question: dataset.Question{ID: id, Text: text, HasAnswers: true, Answers: []query.Term{query.Literal(name, "")}}}
	}
	moved := about("Who is the mentor of %s?", "mentor", "Keane")[0]
	moved.HasAnswers, moved.Answers = true, []query.Term{query.IRI("http://example.org/Somebody_else")}
	unnamed := about("%s", "mentor", "Abbott")
	unnamed[0].Text = "Who coaches our founder?"
	in.Feedback = slices.Concat(unnamed,
		about("Who is the sherpa of %s?", "mentor", staff[:6]...),
		about("Who is the manager of %s?", "manager", "Hale"),
		about("What is the badge of %s?", "badge", "Hale"),
		[]calibrate.Feedback{moved, answered("found", "Where does Anna Barnes sit?", "Porto"), answered("lost", "Where does Anna Ellis sit?", "Mars")})
	in.Regression = []dataset.Question{about("What is the office of %s?", "office", "Jarvis")[0].Question}
	var stages []calibrate.Stage
	in.Progress = func(p calibrate.Progress) { stages = slices.Compact(append(stages, p.Stage)) }

	result := must(calibrate.Run(t.Context(), in))
	model, ask := promoted(t, in, result)
	replay := result.Report.Replay
	got := fmt.Sprint(diffInWords(result.Report.Changes.Relations), caseIDs(replay.Repaired), caseIDs(replay.Found), caseIDs(replay.Broken), replay.Changed, stages)
	if want := "-badge manager>P1 office>P2[managerHale] [found] [badgeHale lost] 1 [compare replay tune gate]"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	for question, want := range map[string]string{
		"Who is the manager of Anna Abbott?": "Peter Barnes", "Where does Anna Barnes sit?": "Porto",
		"Who is the sherpa of Anna Ellis?": "Maria Jarvis", "Who is the sherpa of Anna Lowell?": "Maria Ellis",
		"who coaches our founder": "Maria Foster", "Write me a poem about the sea.": "",
	} {
		if got := ask(question); got != want {
			t.Errorf("%s: got %q, want %q", question, got, want)
		}
	}
	if len(result.Report.Scores) != 4 || result.Report.Training.Memorised != 1 || !strings.Contains(fmt.Sprint(result.Report.Notes), "too few") {
		t.Errorf("got %+v", result.Report)
	}
	if !model.WasTrainedOn(in.Feedback[0].Text) || model.WasTrainedOn(in.Regression[0].Text) {
		t.Error("a confirmed question was not trained on, or a regression question was")
	}

	in.Model, in.Before = model, result.Snapshot
	if again := must(calibrate.Run(t.Context(), in)).Report; !again.Promote || again.Training.Synthetic > 0 || len(again.Replay.Repaired) != 1 {
		t.Errorf("a second run with nothing new gives %+v", again)
	}
}

func TestPoisonedFeedbackFailsTheGateOnAnEndpoint(t *testing.T) {
	in, file := firmInput(t, ":a :b :c ."), filepath.Join(t.TempDir(), "firm.ttl")
	if err := os.WriteFile(file, []byte(examplePrefix+firm("manager", "office")), 0o600); err != nil {
		t.Fatal(err)
	}
	in.Graphs = answer.Graphs{Endpoint: must(endpoint.New(endpoint.Config{URL: sparqltest.Oxigraph(t, file).URL}))}
	in.Feedback = about("Who is the manager of %s?", "mentor", staff...)
	result := must(calibrate.Run(t.Context(), in))
	if report := result.Report; report.Promote || result.Model != nil || !strings.Contains(report.Verdict, "synthetic") {
		t.Errorf("got %+v", report)
	}
}

// misfits returns feedback whose queries belong to other questions.
func misfits() []calibrate.Feedback {
	feedback := about("Who is the mentor of %s?", "mentor", staff[:4]...)
	for i, text := range []string{"Who works in Leeds?", "Who works in Porto?", "Who works in Graz?", "Whose mentor is Maria Keane?"} {
		feedback[i].Text = text
	}
	return feedback
}

func TestQueriesThatBelongToOtherQuestionsFailTheGate(t *testing.T) {
	in := firmInput(t, firm("manager", "office"))
	in.Feedback, in.Synthetic = misfits(), 20
	if report := must(calibrate.Run(t.Context(), in)).Report; report.Promote {
		t.Errorf("got %+v", report)
	}
}

func TestFeedbackThatIsRefusedAfterARenameIsStillToBeLearned(t *testing.T) {
	in := firmInput(t, firm("manager", "P2"))
	in.Before = must(calibrate.TakeSnapshot(t.Context(), indexTurtle(t, firm("manager", "office"))))
	in.Feedback, in.Synthetic = misfits(), 20
	result := must(calibrate.Run(t.Context(), in))
	if r := result.Report; !r.Promote || !strings.Contains(r.Verdict, "the renames and nothing else") || result.Snapshot.Learned != "" {
		t.Errorf("learned %q, with the report %+v", result.Snapshot.Learned, r)
	}
}

func TestACanceledRunLeavesNothing(t *testing.T) {
	in := firmInput(t, firm("manager", "office"))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	in.Progress = func(p calibrate.Progress) {
		if p.Stage == calibrate.StageTune {
			cancel()
		}
	}
	if _, err := calibrate.Run(ctx, in); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(in.Work); err == nil {
		t.Error("the work folder is still there")
	}
}
