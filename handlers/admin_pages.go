package handlers

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"karl/calibrate"
	"karl/graph"
	"karl/query"
	"karl/rewards"
	"karl/static"
)

// adminPage is the frame of the admin's pages, around what one of them shows.
type adminPage struct {
	Site
	Assets  string
	Title   string
	Tab     string  // the path of the tab that it is under
	Status  *Status // nil on a page that shows a failure
	Notice  string  // what the last form did
	Refresh bool    // it shows something that is in progress
	Body    any
}

// adminTabs are the links at the top.
var adminTabs = []choice{
	{Text: "Overview", Href: "/admin"}, {Text: "Review", Href: "/admin/review"}, {Text: "Questions", Href: "/admin/questions"},
	{Text: "Recalibrate", Href: "/admin/runs"}, {Text: "Import and export", Href: "/admin/files"},
}

// Tabs returns the links at the top.
func (adminPage) Tabs() []choice { return adminTabs }

func (h *Handlers) showAdmin(w http.ResponseWriter, r *http.Request, name string, p adminPage) error {
	status, err := h.Status(r)
	if err != nil {
		return err
	}
	p.Site, p.Assets, p.Status, p.Notice = h.site, static.Version, &status, notice(r.URL.Query())
	return render(w, http.StatusOK, name, p)
}

// adminErrorPage shows the form to sign in, or a failure. It names no graph, as the visitor may not be the admin.
func (h *Handlers) adminErrorPage(w http.ResponseWriter, e *Error, cause problem) error {
	p := adminPage{Site: Site{Prefix: h.site.Prefix}, Assets: static.Version, Title: "Sign in"}
	switch e {
	case ErrSignIn:
		return render(w, e.Status, "admin-sign-in", p)
	case ErrWrongToken:
		p.Body = e.Detail
		return render(w, e.Status, "admin-sign-in", p)
	}
	p.Title, p.Body = "That did not work", cause
	return render(w, e.Status, "admin-failure", p)
}

// Overview serves GET /admin.
func (h *Handlers) Overview(w http.ResponseWriter, r *http.Request) error {
	series, err := h.Charts(r)
	if err != nil {
		return err
	}
	jobs, err := h.backend.Admin.Jobs(r.Context())
	if err != nil {
		return err
	}
	return h.showAdmin(w, r, "admin-overview", adminPage{Title: "Overview", Tab: "/admin", Body: struct {
		dashboard
		Runs []calibrate.Job
	}{newDashboard(series), jobs[:min(len(jobs), 1)]}})
}

// itemsView is a page of the review queue or of the log.
type itemsView struct {
	Items
	State  rewards.State // empty for the log
	States []rewards.State
	Before string
}

// ReviewPage serves GET /admin/review.
func (h *Handlers) ReviewPage(w http.ResponseWriter, r *http.Request) error {
	items, err := h.Rewards(r)
	if err != nil {
		return err
	}
	params := r.URL.Query()
	return h.showAdmin(w, r, "admin-review", adminPage{Title: "Review", Tab: "/admin/review",
		Body: itemsView{items, cmp.Or(rewards.State(params.Get("state")), rewards.Pending), states, params.Get("before")}})
}

// QuestionsPage serves GET /admin/questions.
func (h *Handlers) QuestionsPage(w http.ResponseWriter, r *http.Request) error {
	items, err := h.Questions(r)
	if err != nil {
		return err
	}
	return h.showAdmin(w, r, "admin-questions", adminPage{Title: "Questions", Tab: "/admin/questions",
		Body: itemsView{Items: items, Before: r.URL.Query().Get("before")}})
}

// TryPage serves GET /admin/try: what a suggested query finds.
func (h *Handlers) TryPage(w http.ResponseWriter, r *http.Request) error {
	q, err := query.Parse(r.URL.Query().Get("sparql"))
	if err != nil {
		return badRequest(err.Error())
	}
	result, err := h.backend.Run(r.Context(), q)
	if err != nil {
		return err
	}
	return h.showAdmin(w, r, "admin-try", adminPage{Title: "What the query finds", Tab: "/admin/review", Body: struct {
		SPARQL string
		Found  int
		Values []shown
	}{q.String(), len(result.Values), showAll(result.Values[:min(len(result.Values), pageSize)], "")}})
}

// RunsPage serves GET /admin/runs.
func (h *Handlers) RunsPage(w http.ResponseWriter, r *http.Request) error {
	jobs, err := h.backend.Admin.Jobs(r.Context())
	if err != nil {
		return err
	}
	versions, err := h.backend.Admin.Versions(r.Context())
	if err != nil {
		return err
	}
	busy := len(jobs) > 0 && jobs[0].State.Active()
	previous := slices.IndexFunc(versions, func(v calibrate.Version) bool {
		return slices.ContainsFunc(versions, func(live calibrate.Version) bool { return live.Live && live.Previous != nil && *live.Previous == v.ID })
	})
	return h.showAdmin(w, r, "admin-runs", adminPage{Title: "Recalibrate", Tab: "/admin/runs", Refresh: busy, Body: struct {
		Runs     []calibrate.Job
		Versions []calibrate.Version
		Previous int // the index of the version to roll back to, or -1
	}{jobs, versions, previous}})
}

// RunPage serves GET /admin/runs/{id}.
func (h *Handlers) RunPage(w http.ResponseWriter, r *http.Request) error {
	job, err := h.Run(r)
	if err != nil {
		return err
	}
	return h.showAdmin(w, r, "admin-run", adminPage{Title: "Run " + strconv.FormatInt(job.ID, 10), Tab: "/admin/runs",
		Refresh: job.State.Active(), Body: job})
}

// FilesPage serves GET /admin/files.
func (h *Handlers) FilesPage(w http.ResponseWriter, r *http.Request) error {
	return h.showAdmin(w, r, "admin-files", adminPage{Title: "Import and export", Tab: "/admin/files", Body: MaxUpload >> 20})
}

// stage is a part of a run, as its progress shows it.
type stage struct{ Name, Class string }

// stages returns the parts of a job, marked as done or current.
func stages(job calibrate.Job) []stage {
	all := []calibrate.Stage{calibrate.StageIndex, calibrate.StageCompare, calibrate.StageReplay, calibrate.StageTune, calibrate.StageGate}
	names := []string{"Index", "Compare", "Replay", "Fine-tune", "Score"}
	if job.FactsOnly {
		names = names[:2]
	}
	shown := each(names, func(name string) stage { return stage{Name: name} })
	for i := range shown {
		if job.Progress != nil && all[i] == job.Progress.Stage {
			shown[i].Class = "current"
		} else if job.Progress != nil && i < slices.Index(all, job.Progress.Stage) {
			shown[i].Class = "done"
		}
	}
	return shown
}

// showLogged makes the first n values of the log readable.
func showLogged(values []rewards.Value, n int) []shown {
	return each(values[:min(len(values), n)], func(v rewards.Value) shown {
		if v.Type == "uri" {
			return show(graph.Value{Term: query.IRI(v.Value), Label: cmp.Or(v.Label, graph.LocalName(v.Value))}, "")
		}
		return show(graph.Value{Term: query.Literal(v.Value, v.Datatype), Label: cmp.Or(v.Label, v.Value)}, "")
	})
}

// isAdminPage reports whether a path, without the prefix, is one of the admin's pages or forms.
func isAdminPage(path string) bool { return path == "/admin" || strings.HasPrefix(path, "/admin/") }

// notice says what a form did, from what its redirect has put in the address.
func notice(params url.Values) string {
	if params.Get("done") == "imported" {
		imported, _ := strconv.Atoi(params.Get("imported"))
		questions, _ := strconv.Atoi(params.Get("of"))
		return "Imported " + comma(imported) + " of " + comma(questions) + " questions."
	}
	return notices[params.Get("done")]
}

var notices = map[string]string{
	"approved":  "Approved. The next recalibration learns from it.",
	"rejected":  "Rejected. It trains nothing.",
	"deleted":   "The question is deleted, with all feedback on it.",
	"activated": "The live version has changed. Every replica follows within seconds.",
}
