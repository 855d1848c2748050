// Command soak starts karl with its own Postgres, asks it many mixed questions from many clients, and fails on any error
// but shed load, on memory that keeps growing, or on an answer other than the one given to a lone client.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	parts      = 10   // of the run, each with its own figure of memory
	weighEvery = 50   // questions
	warmUp     = 2    // parts
	maxGrowth  = 1.10 // of the memory, from the first part after the warm-up to the last
)

const cpuSeconds = "process_cpu_seconds_total"

var (
	binary    = flag.String("karl", "bin/karl", "the program to test")
	questions = flag.Int("questions", 100_000, "how many to ask")
	distinct  = flag.Int("distinct", 2000, "how many different ones to compare")
	clients   = flag.Int("clients", 64, "how many ask at once")
)

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := soak(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "soak:", err)
		os.Exit(1)
	}
}

func soak(ctx context.Context) (err error) {
	folder, err := os.MkdirTemp("", "karl-soak")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	cases, err := writeCases(ctx, folder, *distinct)
	if err != nil {
		return err
	}
	s, err := start(ctx, *binary, folder)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Stop(syscall.SIGTERM)) }()

	fmt.Fprintf(os.Stderr, "asking %d questions one at a time\n", len(cases))
	for i, c := range cases {
		if cases[i].want, err = s.ask(ctx, c, false); err != nil {
			return fmt.Errorf("%s %q: %w", c.route, c.question, err)
		}
	}
	r, began := &run{server: s, cases: cases, faults: map[string]int{}}, time.Now()
	if r.cpuBefore, err = s.metric(ctx, cpuSeconds); err != nil {
		return err
	}
	if err := r.load(ctx); err != nil {
		return err
	}
	return errors.Join(r.report(context.WithoutCancel(ctx), time.Since(began)), context.Cause(ctx))
}

// run is the load, with what it has found.
type run struct {
	*server
	cases     []testCase
	next      atomic.Int64
	cpuBefore float64

	mu        sync.Mutex
	latencies []time.Duration
	memory    []float64 // resident MiB
	faults    map[string]int
}

// load asks the questions. Once stop is done it starts no more, so that there is still something to report.
func (r *run) load(stop context.Context) error {
	group, ctx := errgroup.WithContext(context.WithoutCancel(stop))
	for range *clients {
		group.Go(func() error {
			for n := int(r.next.Add(1) - 1); n < *questions && ctx.Err() == nil && stop.Err() == nil; n = int(r.next.Add(1) - 1) {
				r.one(ctx, n)
				if n%weighEvery == 0 {
					if err := r.weigh(ctx); err != nil {
						return err
					}
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// one asks the nth question of the load.
func (r *run) one(ctx context.Context, n int) {
	c, began := pick(r.cases, n), time.Now()
	got, err := r.ask(ctx, c, n%rateEvery == 0)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.latencies = append(r.latencies, time.Since(began))
	if err != nil {
		r.faults[fmt.Sprintf("%s %q: %v", c.route, c.question, err)]++
	} else if c.want != "" && got != c.want {
		same := 0
		for same < min(len(got), len(c.want)) && got[same] == c.want[same] {
			same++
		}
		from := max(0, same-30)
		r.faults[fmt.Sprintf("%s %q: got %.90q, and alone %.90q", c.route, c.question, got[from:], c.want[from:])]++
	}
	if len(r.latencies)%1000 == 0 {
		fmt.Fprintf(os.Stderr, "%d asked, %d kinds of fault\n", len(r.latencies), len(r.faults))
	}
}

func (r *run) weigh(ctx context.Context) error {
	resident, err := r.metric(ctx, "process_resident_memory_bytes")
	r.mu.Lock()
	defer r.mu.Unlock()
	r.memory = append(r.memory, resident/(1<<20))
	return err
}

func (r *run) report(ctx context.Context, took time.Duration) error {
	dropped, err := r.metric(ctx, "karl_log_rows_dropped_total")
	if err != nil {
		return err
	}
	cpu, err := r.metric(ctx, cpuSeconds)
	if err != nil {
		return err
	}
	slices.Sort(r.latencies)
	n := len(r.latencies)
	if n == 0 {
		return errors.New("nothing was asked")
	}
	fmt.Printf("%d questions from %d clients in %s: %.0f a second, median %s, 99th percentile %s\n", n, *clients,
		took.Round(time.Second), float64(n)/took.Seconds(), r.latencies[n/2].Round(time.Millisecond), r.latencies[n*99/100].Round(time.Millisecond))
	fmt.Printf("karl's CPU time for each: %.1f ms\n", 1000*(cpu-r.cpuBefore)/float64(n))
	fmt.Printf("verdicts %d, shed %d, dropped log rows %.0f, kinds of fault %d\n", r.rated.Load(), r.shed.Load(), dropped, len(r.faults))
	var medians [parts]float64
	for i := range parts {
		samples := r.memory[i*len(r.memory)/parts : (i+1)*len(r.memory)/parts]
		if slices.Sort(samples); len(samples) > 0 {
			medians[i] = samples[len(samples)/2]
		}
	}
	fmt.Printf("median resident MiB in each tenth: %.0f\n", medians)

	var failures []error
	for _, fault := range slices.Sorted(maps.Keys(r.faults))[:min(len(r.faults), 20)] {
		failures = append(failures, fmt.Errorf("%d times: %s", r.faults[fault], fault))
	}
	if len(r.memory) >= parts && medians[parts-1] > maxGrowth*medians[warmUp] { // in a shorter run, some parts have no figure
		failures = append(failures, fmt.Errorf("memory grew from %.0f to %.0f MiB after the warm-up", medians[warmUp], medians[parts-1]))
	}
	return errors.Join(failures...)
}
