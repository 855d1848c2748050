package handlers_test

import (
	"context"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"karl/calibrate"
	"karl/handlers"
	"karl/web"
)

// browser is a tab of headless Chromium.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) browser {
	path, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("needs chromium on PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-sync", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stopWaiting := context.WithTimeout(context.Background(), 10*time.Minute)
	t.Cleanup(stopWaiting)
	ctx, stopProcess := chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stopProcess)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	return browser{t, ctx}
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// leave takes a step that leads to another page.
func (b browser) leave(step chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if _, err := chromedp.RunResponse(b.ctx, step); err != nil {
		b.t.Fatal(err)
	}
}

// see waits for an element, and checks how its text starts.
func (b browser) see(selector, want string) {
	b.t.Helper()
	if got, err := chromedp.Run(b.ctx, chromedp.Text(chromedp.CSS(selector))); err != nil || !strings.HasPrefix(got, want) {
		b.t.Fatalf("%s is %q (%v), want %q", selector, got, err, want)
	}
}

func click(selector string) chromedp.Action[chromedp.Void] {
	return chromedp.Click(chromedp.CSS(selector))
}

func fill(selector, keys string) chromedp.Action[chromedp.Void] {
	return chromedp.SendKeys(chromedp.CSS(selector), keys)
}

// accessible fails on what axe-core finds serious on the page, in the light and in the dark.
func (b browser) accessible() {
	b.t.Helper()
	axe, err := os.ReadFile(filepath.Join(must(os.UserCacheDir()), "karl", "axe", "axe.min.js"))
	if err != nil && os.Getenv("CI") == "true" {
		b.t.Fatal(err)
	} else if err != nil {
		b.t.Log("accessibility is not checked without `make axe`")
		return
	}
	for _, scheme := range []string{"dark", "light"} {
		b.do(prefer(scheme))
		findings, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]string](string(axe)+`;
			axe.run({ resultTypes: ["violations"] }).then(({ violations }) => violations
				.filter(({ impact }) => impact === "serious" || impact === "critical")
				.map(({ id, nodes }) => location.pathname + ": " + id + " at " + nodes.map(({ target }) => target)))`, chromedp.EvalAwaitPromise))
		if err != nil || len(findings) > 0 {
			b.t.Errorf("in the %s: %q, %v", scheme, findings, err)
		}
	}
}

func prefer(scheme string) chromedp.Action[chromedp.Void] {
	return func(ctx context.Context, tab *chromedp.Target) (chromedp.Void, error) {
		_, err := cdp.Call(ctx, tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
		})
		return chromedp.Void{}, err
	}
}

func TestInABrowser(t *testing.T) {
	server := httptest.NewServer(newStack(t, "/karl"))
	t.Cleanup(server.Close)
	b := newBrowser(t)
	b.do(chromedp.Navigate(server.URL+"/karl"), fill("#question", "What is the capital of can"), chromedp.WaitVisible(chromedp.CSS("#suggestion-1")))
	b.accessible()
	b.do(fill("#question", kb.ArrowUp+kb.ArrowUp), click("#suggestion-0[aria-selected=true]"), chromedp.KeyEvent("?"))
	b.leave(chromedp.KeyEvent(kb.Enter))
	b.see(".headline", "Ottawa")
	if address, err := chromedp.Run(b.ctx, chromedp.Location()); !strings.HasSuffix(address, "%2FCanada") {
		t.Errorf("the address %s (%v) lacks the chosen entity", address, err)
	}
	b.leave(click(".readings a"))
	b.see(".headline", "Toronto")
	b.see("#copy:not([hidden])", "Copy")

	b.do(fill("[value=right]", kb.Tab+kb.Enter))
	b.see("#feedback:has([value=wrong][aria-pressed=true]) #thanks", "Thank you")
	b.do(fill("#feedback [name=sparql]", "DROP ALL"), click("[value=corrected]"))
	b.see("#thanks.failed", "Not accepted")
	b.accessible()
	for _, question := range []string{walked, cities, absent, outage} {
		b.do(chromedp.Navigate(server.URL + "/karl/?q=" + url.QueryEscape(question)))
		b.accessible()
	}
}

// The real model answers here, and a real run trains another.
func TestFromFeedbackToRecalibrationInABrowser(t *testing.T) {
	s := newStack(t, "")
	replica := must(s.backend.Admin.Load(t.Context()))
	t.Cleanup(replica.Close)
	if err := replica.Follow(t.Context()); err != nil {
		t.Fatal(err)
	}
	s.backend.Ask, s.backend.Run = calibrate.Live(replica, (*calibrate.Serving).Ask), calibrate.Live(replica, (*calibrate.Serving).Run)
	server := httptest.NewServer(s.serve(web.Config{Site: handlers.Site{Prefix: "/karl"}}))
	t.Cleanup(server.Close)
	b := newBrowser(t)

	b.do(chromedp.Navigate(server.URL+"/karl/?q="+url.QueryEscape("What is the hub of Brazil?")),
		click("#feedback summary"), fill("#feedback [name=answers]", "Recife"), click("[value=corrected]"))
	b.see("#thanks:not(:empty)", "Thank you")

	b.do(chromedp.Navigate(server.URL + "/karl/admin"))
	b.accessible()
	b.leave(fill("[name=token]", adminToken+kb.Enter))
	b.accessible()
	b.leave(click(".figures [href$=review]"))
	b.see(".item h2", "What is the hub of Brazil?")
	b.accessible()
	b.leave(fill(".approve", kb.Enter))
	b.see("#notice", "Approved")

	s.graph.Store(new(capitals("dbo:seat")))
	b.leave(click(".tabs [href$=runs]"))
	b.accessible()
	b.leave(click("[value=full]"))
	b.see("#live .reason", "Waiting for a worker")
	b.accessible()
	s.work()
	b.see("#changes summary", "1 probably renamed")
	b.see("#scores h2", "Before and after")
	b.see("#replay p", "1 run again, and 0 broke")
	b.accessible()

	b.leave(click("#outcome a"))
	b.leave(click("#versions button"))
	b.see("#versions li:has(.badge)", "Version 1")
	b.leave(click("header button"))
	b.see("h1", "Sign in")
}
