// Package endpoint reads a knowledge graph from a SPARQL endpoint, in few and bounded queries.
package endpoint

import (
	"cmp"
	"errors"
	"net/url"
	"strings"
	"time"

	"karl/graph"
	"karl/query"
)

// Config says where an endpoint is and how to treat it. Only URL is required.
type Config struct {
	// URL is the address that takes queries. It may hold a user and a password.
	URL string
	// DefaultGraph is the graph to query: by default http://dbpedia.org on dbpedia.org, and elsewhere the server's choice.
	DefaultGraph string

	User, Password string // for basic authentication; they replace those in URL
	Token          string // for bearer authentication

	Timeout       time.Duration // for one query, with its retries; default 15 s
	MaxConcurrent int           // queries in flight; default 8
	MaxReplyBytes int64         // default 32 MiB
	CacheTTL      time.Duration // how long replies are reused; default 10 min
	NoCache       bool          // reuse nothing but the schema
}

// Client is a graph behind a SPARQL endpoint.
type Client struct {
	transport *transport
	survey    surveyor
	names     *cache[graph.Name, []graph.Entity]
	profiles  *cache[string, graph.Profile]
	results   *cache[string, *graph.Result]
	edges     *cache[string, [][]query.Term]
	maxEdges  int // triples read for one batch of probes
}

var _ graph.Graph = (*Client)(nil)

// New checks the settings and returns a client. It does not contact the endpoint.
func New(config Config) (*Client, error) {
	// The parser's error would quote the URL, and with it any password.
	address, err := url.Parse(strings.TrimSpace(config.URL))
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Hostname() == "" ||
		strings.Contains(address.Path+address.Fragment, "@") {
		return nil, errors.New("the endpoint must be a URL such as https://dbpedia.org/sparql, with any password percent-encoded")
	}
	if config.User == "" {
		config.User = address.User.Username()
	}
	if config.Password == "" {
		config.Password, _ = address.User.Password()
	}
	address.User = nil
	if config.Token != "" && config.User+config.Password != "" {
		return nil, errors.New("give the endpoint either a token or a user and password, not both")
	}
	if config.Timeout < 0 || config.MaxConcurrent < 0 || config.MaxReplyBytes < 0 || config.CacheTTL < 0 {
		return nil, errors.New("the endpoint's limits cannot be negative")
	}
	if host := strings.ToLower(address.Hostname()); host == "dbpedia.org" || host == "www.dbpedia.org" {
		config.DefaultGraph = cmp.Or(config.DefaultGraph, "http://dbpedia.org")
	}
	config.Timeout = cmp.Or(config.Timeout, 15*time.Second)
	config.MaxConcurrent = cmp.Or(config.MaxConcurrent, 8)
	config.MaxReplyBytes = cmp.Or(config.MaxReplyBytes, 32<<20)
	config.CacheTTL = cmp.Or(config.CacheTTL, 10*time.Minute)

	c := &Client{transport: newTransport(address, config), maxEdges: 500_000}
	c.survey = surveyor{transport: c.transport, ttl: config.CacheTTL, turn: make(chan struct{}, 1)}
	if !config.NoCache {
		c.names = newCache[graph.Name, []graph.Entity](50_000, config.CacheTTL)
		c.profiles = newCache[string, graph.Profile](5_000, config.CacheTTL)
		c.edges = newCache[string, [][]query.Term](500, config.CacheTTL)
		c.results = newCache[string, *graph.Result](2_000, config.CacheTTL)
	}
	return c, nil
}

// RoundTrips returns how many requests the client has sent, retries included.
func (c *Client) RoundTrips() int64 { return c.transport.trips.Load() }

// String returns the endpoint's address without credentials or parameters, fit to show and to log.
func (c *Client) String() string { return publicAddress(c.transport.address) }
