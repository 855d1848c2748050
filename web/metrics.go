package web

import (
	"context"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"karl/answer"
	"karl/handlers"
)

// metrics are one server's figures. No label takes its value from a request, so their number is bounded.
type metrics struct {
	registry  *prometheus.Registry
	requests  *prometheus.CounterVec
	durations *prometheus.HistogramVec
	answers   *prometheus.CounterVec
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	return &metrics{
		registry: registry,
		requests: add.NewCounterVec(prometheus.CounterOpts{
			Name: "karl_http_requests_total", Help: "Requests, by route and status.",
		}, []string{"route", "status"}),
		durations: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "karl_http_request_duration_seconds", Help: "The time to reply, by route.",
		}, []string{"route"}),
		answers: add.NewCounterVec(prometheus.CounterOpts{
			Name: "karl_answers_total", Help: "Questions, by the source of their answer or the reason for having none.",
		}, []string{"source", "reason"}),
	}
}

func (m *metrics) gauge(name, help string, read func() int) {
	promauto.With(m.registry).NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(read()) })
}

// count returns the backend with its answers counted, and those that its log has dropped.
func (m *metrics) count(b handlers.Backend) handlers.Backend {
	if log := b.Rewards; log != nil {
		promauto.With(m.registry).NewCounterFunc(prometheus.CounterOpts{
			Name: "karl_log_rows_dropped_total", Help: "Questions that could not be written to the database's log.",
		}, func() float64 { return float64(log.Dropped()) })
	}
	ask := b.Ask
	b.Ask = func(ctx context.Context, req answer.Request) (*answer.Answer, error) {
		a, err := ask(ctx, req)
		if err == nil {
			m.answers.WithLabelValues(string(a.Source), string(a.Reason)).Inc()
		}
		return a, err
	}
	return b
}

func (m *metrics) handler() http.HandlerFunc {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{}).ServeHTTP
}
