// Package calibrate adjusts the service to a changed graph and to its users' feedback. Run is the recalibration itself.
// An Admin runs it as a job and keeps the versions that come of it, and a Replica serves the live one.
package calibrate

import (
	"cmp"
	"context"
	"errors"
	"log/slog"

	"github.com/jackc/pgx/v5/pgxpool"

	"karl/answer"
	"karl/graph"
	"karl/kb"
	"karl/rewards"
)

// The failures that callers tell apart, besides rewards.ErrUnavailable and rewards.ErrNotFound. Their texts are fit to show.
var (
	ErrBusy      = errors.New("a recalibration of this graph is already queued or running")
	ErrEnded     = errors.New("that recalibration has already ended")
	ErrNoVersion = errors.New("there is no such version to go back to")
)

// Sources say where a named graph and its models come from. They need Index, Endpoint or both.
type Sources struct {
	Name string // as in rewards.Options.Graph
	Dir  string // the folder for this graph's versions, which replicas share

	// Index returns an index of the graph's files as they are now, for the caller to close.
	Index func(ctx context.Context) (*kb.KB, error)
	Place string // identifies the paths that Index reads
	// Endpoint returns a new client, which has nothing cached.
	Endpoint func() (graph.Graph, error)

	// Load reads a model's file, for the caller to close. The name is for errors.
	Load func(ctx context.Context, name string, file []byte) (*answer.Model, error)
	// Pinned, if set, is the file of the model to serve and to start jobs from, whichever is live.
	Pinned     []byte
	PinnedName string // for errors

	Synthetic int // as in Input, for the jobs that this process performs
}

// graphs puts an index, which may be nil, together with the endpoint, if there is one.
func (s Sources) graphs(index *kb.KB) (g answer.Graphs, err error) {
	if index != nil {
		g.Local, g.LocalVersion = index, index.Version()
	}
	if s.Endpoint != nil {
		g.Endpoint, err = s.Endpoint()
	}
	return g, err
}

// Admin manages one graph's jobs and versions. It is safe for concurrent use, by several processes too. Any call with a
// context may fail with rewards.ErrUnavailable.
type Admin struct {
	db      *pgxpool.Pool
	store   *rewards.Store
	sources Sources
	shelf   Shelf
	log     *slog.Logger
}

// NewAdmin does not contact the database. A nil log means slog's default.
func NewAdmin(db *pgxpool.Pool, store *rewards.Store, sources Sources, log *slog.Logger) *Admin {
	return &Admin{db: db, store: store, sources: sources, shelf: Shelf(sources.Dir), log: cmp.Or(log, slog.Default())}
}

// Graph is the name that everything belongs to.
func (a *Admin) Graph() string { return a.sources.Name }

// Pinned reports whether this process serves a model of its own, whichever is live.
func (a *Admin) Pinned() bool { return a.sources.Pinned != nil }
