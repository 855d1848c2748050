package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/alecthomas/kong"

	"karl/calibrate"
	"karl/graph"
	"karl/handlers"
	"karl/rewards"
	"karl/web"
)

type serveCmd struct {
	Addr string `default:"${addr}" placeholder:"HOST:PORT" help:"Where to listen (default: ${default})."`
	databaseFlags
	KeepQuestions time.Duration `group:"Database" default:"720h" help:"How long to keep a question that nobody has rated; 0 for ever (default: 30 days)."`
	Reward        string        `group:"Database" placeholder:"VECTORS" help:"GloVe vectors for the reward R: a file, or a name such as ${glove}. Default: compare words by their spelling."`
	NoWorker      bool          `group:"Database" help:"Leave recalibrations to a karl calibrate --worker."`

	AdminToken   string        `group:"Access" placeholder:"SECRET" help:"The token for the admin page and API. Default: a random one, kept in the data folder."`
	ReadToken    string        `group:"Access" placeholder:"SECRET" help:"Ask for this token on every route but the health checks."`
	Public       bool          `group:"Access" help:"Serve your own graph beyond loopback with no read token."`
	AllowHost    []string      `group:"Access" placeholder:"NAME" help:"A host name, besides localhost, that a proxy on this machine passes on."`
	CORSOrigin   []string      `group:"Access" name:"cors-origin" placeholder:"ORIGIN" help:"An origin whose pages may call the API, or *."`
	TrustedProxy []string      `group:"Access" placeholder:"CIDR" help:"A proxy whose X-Forwarded-For names the client."`
	Prefix       string        `group:"Access" placeholder:"PATH" help:"Serve every route under this path."`
	Dataset      []string      `group:"Access" placeholder:"IRI" help:"A dataset that TEXT2SPARQL accepts. Default: any that ends in /dbpedia/ or /corporate/."`
	RateLimit    int           `group:"Load" placeholder:"N" help:"Questions a minute from one client; -1 for no limit. Default: 600, and none on loopback."`
	Workers      int           `group:"Load" placeholder:"N" help:"Questions answered at once. Default: one for each CPU, and eight for each with an endpoint."`
	Queue        int           `group:"Load" placeholder:"N" help:"Questions that may wait for a worker. Default: 128."`
	Timeout      time.Duration `group:"Load" default:"30s" help:"For a request, its wait included."`
}

func (c serveCmd) Run(ctx context.Context, command *kong.Context, out io.Writer) error {
	if c.PerformJob != 0 {
		return c.performJob(ctx, out)
	}
	config := web.Config{
		Site: handlers.Site{Sample: c.isSample(), Datasets: c.Dataset, Prefix: c.Prefix},
		Addr: c.Addr, ReadToken: c.ReadToken, AdminToken: c.AdminToken, Public: c.Public, Hosts: c.AllowHost, CORSOrigins: c.CORSOrigin,
		TrustedProxies: c.TrustedProxy, RateLimit: c.RateLimit, Workers: c.Workers, Queue: c.Queue, Timeout: c.Timeout,
		Log:       logger,
		Listening: func(url string) { fmt.Fprintln(os.Stderr, "karl is ready at", url) },
	}
	if c.Workers == 0 && c.Endpoint != "" { // a worker then mostly waits
		config.Workers = 8 * runtime.GOMAXPROCS(0)
	}
	if err := cmp.Or(config.Check(), c.checkName()); err != nil {
		return err
	}
	space, err := c.rewardSpace(ctx, c.Reward)
	if err != nil {
		return err
	}
	sources, err := c.calibrateSources()
	if err != nil {
		return err
	}
	sources.Load = c.answering
	db, err := c.connect(ctx, sources, rewards.Options{Keep: c.KeepQuestions, Reward: space.Reward})
	if err != nil {
		return err
	}
	defer db.close()
	replica, err := db.admin.Load(ctx)
	if err != nil {
		return err
	}
	defer replica.Close()
	if err := db.started(); err != nil {
		logger.Error("there is no database: questions are answered, but feedback is refused", "error", err)
	}
	if err := replica.Follow(ctx); err != nil {
		return err
	}

	ctx, stop := context.WithCancel(ctx)
	var worker sync.WaitGroup
	defer worker.Wait()
	defer stop()
	if !c.NoWorker {
		worker.Go(func() { db.admin.Work(ctx, inChild(command.Args)) })
	}
	logger.Info("feedback and models belong to", "graph_name", sources.Name)
	config.Graph, config.AdminToken = c.title(), c.adminToken()
	return web.Serve(ctx, config, c.backend(db, replica))
}

// backend sends each call to the version that is being served.
func (c serveCmd) backend(db *database, r *calibrate.Replica) handlers.Backend {
	b := handlers.Backend{
		Rewards: db.store, Admin: db.admin,
		Ask:      calibrate.Live(r, (*calibrate.Serving).Ask),
		Facts:    calibrate.Live(r, (*calibrate.Serving).Facts),
		Run:      calibrate.Live(r, (*calibrate.Serving).Run),
		Glossary: calibrate.Live(r, (*calibrate.Serving).Glossary),
		Examples: func(ctx context.Context) []string {
			s, release := r.Hold()
			defer release()
			return s.Examples(ctx)
		},
		Ready: func(ctx context.Context) error {
			s, release := r.Hold()
			defer release()
			return s.Ready(ctx)
		},
	}
	if c.hasIndex() {
		b.Suggest = func(prefix string, n int) []graph.Entity {
			s, release := r.Hold()
			defer release()
			return s.KB.Suggest(prefix, n)
		}
	}
	return b
}

// title is what the page calls the graph. It shows no folder of the server's.
func (c serveCmd) title() string {
	if client, err := c.openEndpoint(); err == nil {
		return client.String()
	}
	if len(c.Graph) == 0 {
		return "the sample graph"
	}
	var names []string
	for _, path := range c.Graph {
		names = append(names, filepath.Base(path))
	}
	return strings.Join(names, ", ")
}
