package handlers

import (
	"encoding/json"
	"net/http"
	"strconv"
)

// write sends a whole reply. A failure means that the client has gone, so there is nobody to tell.
func write(w http.ResponseWriter, status int, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body)
}

func writeJSON(w http.ResponseWriter, status int, contentType string, v any) error {
	body, err := json.Marshal(v)
	if err != nil {
		return err
	}
	write(w, status, contentType, append(body, '\n'))
	return nil
}

func replyJSON(w http.ResponseWriter, v any) error {
	return writeJSON(w, http.StatusOK, "application/json; charset=utf-8", v)
}
