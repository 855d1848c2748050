// Package web is the HTTP server: its routes, its middleware and its shutdown.
package web

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"karl/handlers"
)

const (
	maxBody      = 64 << 10
	maxHeaders   = 64 << 10
	headerTime   = 5 * time.Second
	readTime     = 15 * time.Second // for the headers and the body
	writeTime    = 30 * time.Second // for the reply, after Config.Timeout
	idleTime     = 2 * time.Minute
	transferTime = 10 * time.Minute // for an admin's import or export
	shutdownTime = 5 * time.Second  // for the last replies, after Config.Timeout
)

// Serve answers requests until ctx is done. It then lets those in progress finish, and returns nil if they did.
func Serve(ctx context.Context, config Config, backend handlers.Backend) error {
	config, err := config.resolve()
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", config.Addr)
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler:           routes(config, backend),
		MaxHeaderBytes:    maxHeaders,
		ReadHeaderTimeout: headerTime,
		ReadTimeout:       readTime,
		WriteTimeout:      config.Timeout + writeTime,
		IdleTimeout:       idleTime,
		ErrorLog:          slog.NewLogLogger(config.Log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	if config.Listening != nil {
		config.Listening("http://" + listener.Addr().String() + config.Prefix + "/")
	}
	// The first page would wait for its examples. An endpoint is left alone until someone comes.
	if backend.Suggest != nil {
		var examples sync.WaitGroup
		defer examples.Wait()
		examples.Go(func() { backend.Examples(ctx) })
	}
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}

	config.Log.Info("shutting down")
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), config.Timeout+shutdownTime)
	defer cancel()
	if err := server.Shutdown(grace); err != nil {
		server.Close()
		return fmt.Errorf("shutting down: %w", err)
	}
	return nil
}

// Handler returns what Serve serves. Config.Addr says which guards apply, though nothing listens on it.
func Handler(config Config, backend handlers.Backend) (http.Handler, error) {
	config, err := config.resolve()
	if err != nil {
		return nil, err
	}
	return routes(config, backend), nil
}
