package web

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"karl/handlers"
)

// checkHost refuses requests addressed to a foreign name, where loopback is all that protects the graph. Any web
// site could otherwise read it through a visitor's browser, by pointing its own name at 127.0.0.1 (DNS rebinding).
func checkHost(c Config) guard {
	if !isLoopback(c.Addr) || c.ReadToken != "" {
		return nil
	}
	return func(_ http.ResponseWriter, r *http.Request) error {
		name := hostname(r.Host)
		if isLoopback(r.Host) || slices.ContainsFunc(c.Hosts, func(host string) bool { return hostname(host) == name }) {
			return nil
		}
		return &handlers.Error{Status: http.StatusForbidden, Code: "foreign_host",
			Detail: "This service answers only as localhost. To reach it by another name, allow that host or set a read token."}
	}
}

// isLoopback reports whether a host, with or without a port, can only be this machine.
func isLoopback(host string) bool {
	name := hostname(host)
	addr, err := netip.ParseAddr(name)
	return name == "localhost" || err == nil && addr.IsLoopback()
}

func hostname(host string) string {
	return strings.ToLower(strings.TrimSuffix((&url.URL{Host: host}).Hostname(), "."))
}
