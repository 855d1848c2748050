package handlers

import "net/http"

// Live serves GET /healthz: the process runs.
func (h *Handlers) Live(w http.ResponseWriter, _ *http.Request) error {
	return replyJSON(w, map[string]string{"status": "ok"})
}

// Ready serves GET /readyz: questions can be answered. Anyone may ask, so the cause of a failure is only logged.
func (h *Handlers) Ready(w http.ResponseWriter, r *http.Request) error {
	if err := h.backend.Ready(r.Context()); err != nil {
		h.logError(r.Context(), "not ready", err)
		return &Error{Status: http.StatusServiceUnavailable, Code: "not_ready", Detail: "Questions cannot be answered just now."}
	}
	return h.Live(w, r)
}
