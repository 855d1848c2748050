package handlers_test

import (
	"context"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"karl/handlers"
)

func newBrowser(t *testing.T) context.Context {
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
	ctx, stopWaiting := context.WithTimeout(context.Background(), time.Minute)
	t.Cleanup(stopWaiting)
	ctx, stopProcess := chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stopProcess)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	return ctx
}

func TestInABrowser(t *testing.T) {
	server := httptest.NewServer(newService(t, handlers.Site{Prefix: "/karl"}, newBackend()))
	t.Cleanup(server.Close)
	ctx := newBrowser(t)
	const box = chromedp.CSS("#question")
	leadsTo := func(want string, step chromedp.Action[chromedp.Void]) {
		t.Helper()
		if _, err := chromedp.RunResponse(ctx, step); err != nil {
			t.Fatal(err)
		}
		if got, err := chromedp.Run(ctx, chromedp.Text(chromedp.CSS(".headline"))); got != want {
			t.Fatalf("the answer is %q (%v), want %q", got, err, want)
		}
	}

	if err := chromedp.Do(ctx,
		chromedp.Navigate(server.URL+"/karl"),
		chromedp.SendKeys(box, "What is the capital of can"),
		chromedp.WaitVisible(chromedp.CSS("#suggestion-1")),
		chromedp.SendKeys(box, kb.ArrowUp+kb.ArrowUp),
		chromedp.Click(chromedp.CSS("#suggestion-0[aria-selected=true]")),
		chromedp.KeyEvent("?"),
	); err != nil {
		t.Fatal(err)
	}
	leadsTo("Ottawa", chromedp.KeyEvent(kb.Enter))
	if address, err := chromedp.Run(ctx, chromedp.Location()); !strings.HasSuffix(address, "%2FCanada") {
		t.Errorf("the address %s (%v) lacks the chosen entity", address, err)
	}
	leadsTo("Toronto", chromedp.Click(chromedp.CSS(".readings a")))
	if err := chromedp.Do(ctx, chromedp.WaitVisible(chromedp.CSS("#copy"))); err != nil {
		t.Fatal(err)
	}
}
