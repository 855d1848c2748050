package handlers

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"

	"karl/calibrate"
)

// Form returns the handler of a form on the admin's pages. Submit returns the page to go on to, under /admin.
func (h *Handlers) Form(submit func(*http.Request) (next string, err error)) http.HandlerFunc {
	return h.Adapt(func(w http.ResponseWriter, r *http.Request) error {
		if err := r.ParseForm(); err != nil {
			return unreadable(err)
		}
		next, err := submit(r)
		if err == nil {
			http.Redirect(w, r, h.site.Prefix+"/admin"+next, http.StatusSeeOther)
		}
		return err
	})
}

// backToList returns the page of the review queue or of the log that a form was on.
func backToList(r *http.Request, done string) string {
	params := url.Values{"done": {done}, "before": {r.Form.Get("before")}}
	if state := r.Form.Get("state"); state != "" {
		params.Set("state", state)
		return "/review?" + params.Encode()
	}
	return "/questions?" + params.Encode()
}

// ApproveForm is POST /admin/feedback/{id}/approve.
func (h *Handlers) ApproveForm(r *http.Request) (string, error) {
	return backToList(r, "approved"), h.backend.Rewards.Approve(r.Context(), pathID(r), formCorrection(r.PostForm))
}

// RejectForm is POST /admin/feedback/{id}/reject.
func (h *Handlers) RejectForm(r *http.Request) (string, error) {
	_, err := h.Reject(r)
	return backToList(r, "rejected"), err
}

// DeleteForm is POST /admin/questions/{id}/delete.
func (h *Handlers) DeleteForm(r *http.Request) (string, error) {
	_, err := h.Delete(r)
	return backToList(r, "deleted"), err
}

// ImportForm is POST /admin/import.
func (h *Handlers) ImportForm(r *http.Request) (string, error) {
	if err := r.ParseMultipartForm(2 * MaxUpload); err != nil { // more than a body can be, so no part goes to disk
		return "", unreadableFile(err)
	}
	file, header, err := r.FormFile("file")
	if err != nil {
		return "", unreadableFile(err)
	}
	defer file.Close()
	format := strings.ToLower(strings.TrimPrefix(path.Ext(header.Filename), "."))
	n, err := h.importFile(r.Context(), file, format, r.FormValue("as"))
	return fmt.Sprintf("/files?done=imported&imported=%d&of=%d", n.Imported, n.Questions), err
}

// StartForm is POST /admin/runs.
func (h *Handlers) StartForm(r *http.Request) (string, error) {
	kind, err := option(r.PostForm.Get("kind"), "kind", "full", "dry", "facts")
	if err != nil {
		return "", err
	}
	job, err := h.backend.Admin.Start(r.Context(), calibrate.Order{DryRun: kind == "dry", FactsOnly: kind == "facts"})
	return fmt.Sprint("/runs/", job.ID), err
}

// CancelForm is POST /admin/runs/{id}/cancel.
func (h *Handlers) CancelForm(r *http.Request) (string, error) {
	_, err := h.Cancel(r)
	return fmt.Sprint("/runs/", pathID(r)), err
}

// ActivateForm is POST /admin/versions/{id}/activate. It names the version, so that a second click goes no further back.
func (h *Handlers) ActivateForm(r *http.Request) (string, error) {
	_, err := h.Activate(r)
	return "/runs?done=activated", err
}
