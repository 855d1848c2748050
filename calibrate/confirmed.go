package calibrate

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/jackc/pgx/v5"

	"karl/dataset"
	"karl/internal/postgres"
	"karl/query"
	"karl/rewards"
)

// repairs are the queries that runs repaired or found. They belong to a version and leave the rewards as they were, so
// that a rollback undoes them too.
type repairs map[string]string

// repairKey changes when an admin decides on a reward again.
func repairKey(c rewards.Confirmed) string { return fmt.Sprint(c.ID, "@", c.Decided.UnixMicro()) }

// confirmed returns the questions in a state, with the live version's repairs.
func (a *Admin) confirmed(ctx context.Context, state rewards.State) ([]rewards.Confirmed, error) {
	live, err := postgres.Collect(ctx, a.db, pgx.RowTo[repairs], `SELECT repairs FROM versions JOIN graphs ON live = id WHERE name = $1`, a.Graph())
	if err != nil {
		return nil, err
	}
	questions, err := a.store.Confirmed(ctx, state)
	for _, repaired := range live {
		for i, c := range questions {
			if q, err := query.Parse(repaired[repairKey(c)]); err == nil {
				questions[i].Query, questions[i].SPARQL = q, q.String()
			}
		}
	}
	return questions, err
}

// repairsAfter returns the queries of confirmed questions as they stand after a replay.
func repairsAfter(questions []rewards.Confirmed, replay Replay) repairs {
	changed, after := map[string]string{}, repairs{}
	for _, c := range slices.Concat(replay.Repaired, replay.Found) {
		changed[c.ID] = c.SPARQL
	}
	for _, c := range questions {
		if sparql, ok := changed[c.ID]; ok {
			after[repairKey(c)] = sparql
		} else if c.SPARQL != "" {
			after[repairKey(c)] = c.SPARQL
		}
	}
	return after
}

// ExportConfirmed writes the approved questions whose right answers or query are known, as QALD JSON that can be imported
// again. If the database fails, it has written nothing.
func (a *Admin) ExportConfirmed(ctx context.Context, w io.Writer) error {
	confirmed, err := a.confirmed(ctx, rewards.Approved)
	if err != nil {
		return err
	}
	var questions []dataset.Question
	for _, c := range confirmed {
		if c.HasAnswers || c.Query != nil {
			questions = append(questions, c.Question)
		}
	}
	return dataset.WriteQALD(w, questions)
}
