package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"karl/handlers"
	"karl/web"
)

type serveCmd struct {
	Addr string `default:"${addr}" placeholder:"HOST:PORT" help:"Where to listen (default: ${default})."`
	sourceFlags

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

func (c serveCmd) Run(ctx context.Context) error {
	config := web.Config{
		Site: handlers.Site{Sample: c.Endpoint == "" && len(c.Graph) == 0, Datasets: c.Dataset, Prefix: c.Prefix},
		Addr: c.Addr, ReadToken: c.ReadToken, Public: c.Public, Hosts: c.AllowHost, CORSOrigins: c.CORSOrigin,
		TrustedProxies: c.TrustedProxy, RateLimit: c.RateLimit, Workers: c.Workers, Queue: c.Queue, Timeout: c.Timeout,
		Log:       slog.New(slog.NewTextHandler(os.Stderr, nil)),
		Listening: func(url string) { fmt.Fprintln(os.Stderr, "karl is ready at", url) },
	}
	if c.Workers == 0 && c.Endpoint != "" { // a worker then mostly waits
		config.Workers = 8 * runtime.GOMAXPROCS(0)
	}
	if err := config.Check(); err != nil {
		return err
	}
	s, err := c.open(ctx)
	if err != nil {
		return err
	}
	config.Graph = c.graphName(s)
	backend := handlers.Backend{Ask: s.Ask, Facts: s.Facts, Run: s.Run, Examples: s.Examples, Ready: s.Ready}
	if s.kb != nil {
		backend.Suggest = s.kb.Suggest
	}
	return web.Serve(ctx, config, backend)
}

// graphName is what the page calls the graph. It shows no folder of the server's.
func (c serveCmd) graphName(s sources) string {
	if s.endpoint != nil {
		return s.endpoint.String()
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
