package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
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
	file, err := readModel(f.Model)
	if err != nil {
		return nil, err
	}
	return local.loadModel(ctx, f.Model, file, f.Encoder)
}

func readModel(path string) ([]byte, error) {
	if path == "shipped" {
		return models.KARL, nil
	}
	file, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("model: %w", err)
	}
	return file, nil
}

func (f localFlags) loadModel(ctx context.Context, name string, file []byte, encoder string) (*answer.Model, error) {
	options, err := f.bertOptions()
	if err != nil {
		return nil, err
	}
	return answer.LoadModel(ctx, name, file, encoder, options)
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

// answering loads a model to answer with. Of its parts, only the encoder is faster on a GPU.
func (f sourceFlags) answering(ctx context.Context, name string, file []byte) (*answer.Model, error) {
	options, err := f.bertOptions()
	if err != nil {
		return nil, err
	}
	options.EncoderOnly = strings.EqualFold(f.Device, "auto")
	model, err := answer.LoadModel(ctx, name, file, f.Encoder, options)
	if err == nil && f.Threshold != nil {
		model.Ranker.Threshold = *f.Threshold
	}
	return model, err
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
