package handlers

import (
	"bytes"
	"encoding/json"
	"net/http"
	"strconv"
)

const jsonType = "application/json; charset=utf-8"

// write sends a whole reply. A failure means that the client has gone, so there is nobody to tell.
func write(w http.ResponseWriter, status int, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body)
}

func writeJSON(w http.ResponseWriter, status int, contentType string, v any) error {
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false) // keeps <IRIs> readable; browsers are told not to sniff the type
	if err := encoder.Encode(v); err != nil {
		return err
	}
	write(w, status, contentType, body.Bytes())
	return nil
}

func replyJSON(w http.ResponseWriter, v any) error {
	return writeJSON(w, http.StatusOK, jsonType, v)
}
