package web

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"regexp"
	"runtime"
	"strings"
	"time"

	"karl/handlers"
)

// The defaults of a Config.
const (
	DefaultAddr      = "127.0.0.1:8080"
	DefaultRateLimit = 600
	DefaultQueue     = 128
	DefaultTimeout   = 30 * time.Second
)

// ErrExposed refuses to show a graph beyond this machine unless someone has chosen to.
var ErrExposed = errors.New("anyone who can reach this address could read the graph: set a read token, or pass --public")

// Config holds the server's settings. The zero value serves on DefaultAddr, to this machine only.
type Config struct {
	handlers.Site

	Addr string // HOST:PORT
	// ReadToken, if set, is needed on every route but /healthz and /readyz.
	ReadToken string
	// AdminToken is needed on the admin's routes, and is enough for them. Without it, they do not exist.
	AdminToken string
	// Public allows serving a graph other than the sample beyond loopback with no ReadToken.
	Public bool
	// Hosts are the names, besides localhost, that requests may be addressed to on loopback with no ReadToken.
	Hosts []string
	// CORSOrigins are the origins whose pages may call the API; "*" is any.
	CORSOrigins []string
	// TrustedProxies are the addresses or CIDR ranges whose X-Forwarded-For names the client.
	TrustedProxies []string
	// RateLimit is how many questions a client may ask in a minute; below zero, any number. Zero means
	// DefaultRateLimit, or no limit where only this machine can ask: on loopback with no Hosts and no TrustedProxies.
	RateLimit int

	Workers int           // questions answered at once; zero means one for each CPU
	Queue   int           // questions that may wait for a worker; zero means DefaultQueue
	Timeout time.Duration // for a request, its wait included; zero means DefaultTimeout

	Log       *slog.Logger     // nil means slog's default
	Listening func(url string) // if set, Serve calls it with the page's address once that takes connections
}

// Check returns the error that Serve would have with these settings, so that it can be reported before a long load.
func (c Config) Check() error {
	_, err := c.resolve()
	return err
}

var plainPath = regexp.MustCompile(`^(/[\w~-][\w.~-]*)*$`)

// resolve checks the settings, and returns them in their normal form with the defaults filled in.
func (c Config) resolve() (Config, error) {
	c.Addr = cmp.Or(c.Addr, DefaultAddr)
	if _, _, err := net.SplitHostPort(c.Addr); err != nil {
		return c, fmt.Errorf("the address must be HOST:PORT: %w", err)
	}
	if !isLoopback(c.Addr) && !c.Sample && !c.Public && c.ReadToken == "" {
		return c, fmt.Errorf("%s: %w", c.Addr, ErrExposed)
	}
	if c.AdminToken != "" && c.AdminToken == c.ReadToken {
		return c, errors.New("the admin token must differ from the read token")
	}
	c.Prefix = strings.TrimSuffix("/"+strings.Trim(c.Prefix, "/"), "/")
	if !plainPath.MatchString(c.Prefix) {
		return c, fmt.Errorf("the path prefix %q may have only letters, digits and -._~ between its slashes", c.Prefix)
	}
	if c.Workers < 0 || c.Queue < 0 || c.Timeout < 0 {
		return c, errors.New("the workers, the queue size and the time-out cannot be negative")
	}
	var ranges []string
	for _, proxy := range c.TrustedProxies {
		if addr, err := netip.ParseAddr(proxy); err == nil {
			proxy = netip.PrefixFrom(addr.Unmap(), addr.Unmap().BitLen()).String()
		}
		if _, err := netip.ParsePrefix(proxy); err != nil {
			return c, fmt.Errorf("the trusted proxy %q is neither an IP address nor a CIDR range", proxy)
		}
		ranges = append(ranges, proxy)
	}
	c.TrustedProxies = ranges
	if !isLoopback(c.Addr) || len(c.Hosts) > 0 || len(c.TrustedProxies) > 0 {
		c.RateLimit = cmp.Or(c.RateLimit, DefaultRateLimit)
	}
	c.Workers = cmp.Or(c.Workers, runtime.GOMAXPROCS(0))
	c.Queue = cmp.Or(c.Queue, DefaultQueue)
	c.Timeout = cmp.Or(c.Timeout, DefaultTimeout)
	c.Log = cmp.Or(c.Log, slog.Default())
	return c, nil
}
