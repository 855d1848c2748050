package calibrate

// reportFormat is the version of a stored Report.
const reportFormat = 1

// Report is what a run found and decided, as it is stored and served. Its texts are a user's or a graph's.
type Report struct {
	Format  int      `json:"format"`
	Promote bool     `json:"promote"`        // the new model passed the gate
	Verdict string   `json:"verdict"`        // why, or why not, as a sentence
	Notes   []string `json:"notes,omitzero"` // what the admin should know, as sentences

	OldModel string `json:"old_model"` // versions
	NewModel string `json:"new_model,omitzero"`

	Changes  Changes  `json:"changes"`
	Replay   Replay   `json:"replay"`
	Training Training `json:"training"`
	Scores   []Score  `json:"scores,omitzero"`
	Seconds  float64  `json:"seconds"`
}

// Changes is how a schema differs from the one before.
type Changes struct {
	Relations Diff `json:"relations"`
	Classes   Diff `json:"classes"`
}

// Diff lists the relations, or the classes, that changed, the most used first. One that has no facts counts as absent.
type Diff struct {
	Added   []Entry  `json:"added,omitzero"`
	Removed []Entry  `json:"removed,omitzero"`
	Renamed []Rename `json:"renamed,omitzero"` // these are in neither of the other lists
}

// Entry is a relation or a class.
type Entry struct {
	IRI   string `json:"iri"`
	Label string `json:"label"`
	Count int    `json:"count"` // its triples or members; 0 when unknown
}

// Rename is a relation or a class whose facts are now under another IRI.
type Rename struct {
	From    Entry   `json:"from"`
	To      Entry   `json:"to"`
	Overlap float64 `json:"overlap"` // how alike the sampled facts are, up to 1
}

// Replay is what became of the confirmed questions on the graph as it is now.
type Replay struct {
	Questions int `json:"questions"`
	Changed   int `json:"changed"` // the same query now finds other answers, which is no fault
	// Repaired queries had a renamed IRI. Found ones are for questions that came with answers alone.
	Repaired []Case `json:"repaired,omitzero"`
	Found    []Case `json:"found,omitzero"`
	Broken   []Case `json:"broken,omitzero"` // these are neither trained on nor scored
}

// Case is one question in a report.
type Case struct {
	ID       string `json:"id"`
	Question string `json:"question"`
	Was      string `json:"was,omitzero"`    // the SPARQL before
	SPARQL   string `json:"sparql,omitzero"` // and now
	Why      string `json:"why,omitzero"`    // as a sentence
}

// Training counts the questions that the new model was trained on.
type Training struct {
	Confirmed int `json:"confirmed"`
	Synthetic int `json:"synthetic"`
	// Memorised counts the confirmed questions that training left wrong, whose queries the model holds as they are.
	Memorised int `json:"memorised"`
}

// Set names the questions behind a score.
type Set string

// The sets.
const (
	SetRegression Set = "regression" // the admin's own
	SetHeldBack   Set = "held_back"  // confirmed questions, scored before they were trained on
	SetSynthetic  Set = "synthetic"  // written from the graph, and not trained on
	SetConfirmed  Set = "confirmed"  // all confirmed questions, after training on them
)

// Score compares the old model with the new on one set, both on the graph as it is now.
type Score struct {
	Set       Set     `json:"set"`
	Questions int     `json:"questions"`
	Before    float64 `json:"before"` // Macro F1
	After     float64 `json:"after"`
	Better    int     `json:"better"` // questions
	Worse     int     `json:"worse"`
	Failed    int     `json:"failed"` // requests to the new model that ended in an error
	Passed    bool    `json:"passed"`
	Lost      []Case  `json:"lost,omitzero"` // some of those that got worse
}
