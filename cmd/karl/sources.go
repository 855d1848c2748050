package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"karl/answer"
	"karl/endpoint"
	"karl/internal/bert"
	"karl/internal/torch"
	"karl/kb"
	"karl/models"
)

// dataFlags say where karl keeps what it downloads and indexes.
type dataFlags struct {
	DataDir    string `default:"${data}" placeholder:"DIR" help:"Folder for downloads and indexes (default: ${default})."`
	SkipBroken bool   `help:"Skip and count the broken lines of a graph file, and do not stop at the first."`
}

func (f dataFlags) kbOptions() kb.Options { return kb.Options{Skip: f.SkipBroken, Progress: os.Stderr} }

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

// bertOptions keeps encoders in the user's cache whatever the data folder, since they are the same for every graph.
func (f localFlags) bertOptions() (bert.Options, error) {
	device, err := torch.ParseDevice(f.Device)
	dir := filepath.Join(f.DataDir, "encoders")
	if cache, missing := os.UserCacheDir(); missing == nil {
		dir = filepath.Join(cache, "karl", "encoders")
	}
	return bert.Options{Cache: dir, Device: device, Progress: os.Stderr}, err
}

// modelFlags name a trained model.
type modelFlags struct {
	Model   string `default:"shipped" placeholder:"PATH" help:"A model file from karl train. Default: the shipped model."`
	Encoder string `placeholder:"DIR" help:"A folder with the model's BERT checkpoint, in place of the download."`
}

func (f modelFlags) openModel(ctx context.Context, local localFlags) (*answer.Model, error) {
	options, err := local.bertOptions()
	if err != nil {
		return nil, err
	}
	data := models.KARL
	if f.Model != "shipped" {
		if data, err = os.ReadFile(f.Model); err != nil {
			return nil, fmt.Errorf("model: %w", err)
		}
	}
	return answer.LoadModel(ctx, f.Model, data, f.Encoder, options)
}

// sourceFlags name all that answers a question.
type sourceFlags struct {
	localFlags
	modelFlags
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
	return nil
}

// sources are a service and the graphs under it, either of which may be nil. They stay open until the process ends.
type sources struct {
	*answer.Service
	kb       *kb.KB
	endpoint *endpoint.Client
}

func (f sourceFlags) open(ctx context.Context) (s sources, err error) {
	var graphs answer.Graphs
	if f.Endpoint != "" {
		s.endpoint, err = endpoint.New(endpoint.Config{
			URL: f.Endpoint, DefaultGraph: f.EndpointGraph, User: f.EndpointUser, Password: f.EndpointPassword,
			Token: f.EndpointToken, Timeout: f.EndpointTimeout, NoCache: f.EndpointNoCache,
		})
		if graphs.Endpoint = s.endpoint; err != nil {
			return s, err
		}
	}
	if f.Endpoint == "" || len(f.Graph) > 0 {
		if s.kb, err = f.openKB(ctx); err != nil {
			return s, err
		}
		graphs.Local, graphs.LocalVersion = s.kb, s.kb.Version()
	}
	model, err := f.openModel(ctx, f.localFlags)
	if err != nil {
		return s, err
	}
	if f.Threshold != nil {
		model.Ranker.Threshold = *f.Threshold
	}
	s.Service, err = answer.NewService(ctx, model, graphs)
	return s, err
}
