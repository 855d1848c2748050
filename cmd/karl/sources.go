package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"karl/answer"
	"karl/endpoint"
	"karl/glove"
	"karl/kb"
	"karl/models"
	"karl/vectorspace"
)

// dataFlags say where karl keeps what it downloads and indexes.
type dataFlags struct {
	DataDir    string `default:"${data}" placeholder:"DIR" help:"Folder for downloads and indexes (default: ${default})."`
	SkipBroken bool   `help:"Skip and count the broken lines of a graph file, and do not stop at the first."`
}

func (f dataFlags) kbOptions() kb.Options { return kb.Options{Skip: f.SkipBroken, Progress: os.Stderr} }

// rewardSpace loads the GloVe vectors that --reward names. With none, words are compared by their spelling.
func (f dataFlags) rewardSpace(ctx context.Context, name string) (*vectorspace.Space, error) {
	if name == "" {
		return vectorspace.Plain(), nil
	}
	vectors, err := glove.Load(ctx, name, filepath.Join(f.DataDir, "glove"), os.Stderr)
	return vectorspace.New(vectors), err
}

// localFlags name a local graph, and the device to run models on.
type localFlags struct {
	dataFlags
	Graph  []string `placeholder:"PATH" sep:"none" help:"An RDF file, a folder of them, or an index; may be repeated. Default: the embedded sample."`
	Device string   `default:"auto" help:"auto, cpu, cuda or cuda:N."`
}

func (f localFlags) openKB(ctx context.Context) (*kb.KB, error) {
	cache := filepath.Join(f.DataDir, "indexes")
	if len(f.Graph) == 0 {
		return kb.LoadBytes(ctx, models.SampleName, models.Sample, cache)
	}
	return kb.Load(ctx, f.Graph, cache, f.kbOptions())
}

// sourceFlags name all that answers a question.
type sourceFlags struct {
	localFlags
	GraphName string   `placeholder:"NAME" help:"The name that feedback and calibrated models belong to. Default: one made from the graph's paths and endpoint."`
	Model     string   `default:"live" placeholder:"PATH" help:"Pin a model: a file, a kept model's version, or shipped. Default: the graph's live model."`
	Encoder   string   `placeholder:"DIR" help:"A folder with the model's BERT checkpoint, in place of the download."`
	Threshold *float64 `placeholder:"0..1" help:"The least confidence to answer with. Default: the model's own."`

	Endpoint         string        `group:"Endpoint" placeholder:"URL" help:"A SPARQL endpoint to run queries on, such as https://dbpedia.org/sparql."`
	EndpointGraph    string        `group:"Endpoint" placeholder:"IRI" help:"Its default graph."`
	EndpointUser     string        `group:"Endpoint" placeholder:"NAME" help:"The user, for basic authentication."`
	EndpointPassword string        `group:"Endpoint" placeholder:"SECRET" help:"The password."`
	EndpointToken    string        `group:"Endpoint" placeholder:"SECRET" help:"A bearer token."`
	EndpointTimeout  time.Duration `group:"Endpoint" default:"15s" help:"For one query, with its retries."`
	EndpointNoCache  bool          `group:"Endpoint" help:"Reuse none of its replies."`
}

// Validate is called by kong.
func (f sourceFlags) Validate() error {
	if f.Threshold != nil && !(0 <= *f.Threshold && *f.Threshold <= 1) {
		return fmt.Errorf("--threshold must be between 0 and 1, not %v", *f.Threshold)
	}
	if f.GraphName != "" && (!plainName.MatchString(f.GraphName) || f.GraphName == sampleName) {
		return fmt.Errorf("--graph-name must be up to 64 letters, digits and ._- that start with a letter or digit, and not %q", sampleName)
	}
	return nil
}

func (f sourceFlags) isSample() bool { return f.Endpoint == "" && len(f.Graph) == 0 }
func (f sourceFlags) hasIndex() bool { return f.Endpoint == "" || len(f.Graph) > 0 }

func (f sourceFlags) openEndpoint() (*endpoint.Client, error) {
	return endpoint.New(endpoint.Config{
		URL: f.Endpoint, DefaultGraph: f.EndpointGraph, User: f.EndpointUser, Password: f.EndpointPassword,
		Token: f.EndpointToken, Timeout: f.EndpointTimeout, NoCache: f.EndpointNoCache,
	})
}

// sources are a service and its endpoint, which may be nil. They stay open until the process ends.
type sources struct {
	*answer.Service
	endpoint *endpoint.Client
}

// open needs no database. It reads the graph as it is now, and takes the live model from the data folder.
func (f sourceFlags) open(ctx context.Context) (s sources, err error) {
	if err := f.checkName(); err != nil {
		return s, err
	}
	var graphs answer.Graphs
	if f.Endpoint != "" {
		if s.endpoint, err = f.openEndpoint(); err != nil {
			return s, err
		}
		graphs.Endpoint = s.endpoint
	}
	if f.hasIndex() {
		index, err := f.openKB(ctx)
		if err != nil {
			return s, err
		}
		graphs.Local, graphs.LocalVersion = index, index.Version()
	}
	path, err := f.modelPath()
	if err != nil {
		return s, err
	}
	if f.Model == "live" && path != "shipped" {
		fmt.Fprintf(os.Stderr, "Using the model that was calibrated for %s; --model shipped uses the other.\n", f.name())
	}
	file, err := readModel(path)
	if err != nil {
		return s, err
	}
	model, err := f.answering(ctx, path, file)
	if err != nil {
		return s, err
	}
	s.Service, err = answer.NewService(ctx, model, graphs)
	return s, err
}
