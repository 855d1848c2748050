package handlers

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	jsonType = "application/json; charset=utf-8"
	csvType  = "text/csv; charset=utf-8"
)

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

// readJSON reads a body into a struct, and takes an empty one as {}. It refuses other fields than the struct's, so that
// a misspelt correction or dry run is not passed over.
func readJSON(r *http.Request, into any) error {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return unreadable(err)
	}
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(body, []byte(byteOrderMark))))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return badRequest(fmt.Sprintf("The body has a JSON %s where /openapi.json has another type, at %q.", wrong.Value, wrong.Field))
	}
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return badRequest("The body is not the JSON object that /openapi.json describes: " + strings.TrimPrefix(err.Error(), "json: "))
	case decoder.More() || !utf8.Valid(body):
		return badRequest("The body must be one JSON object, in UTF-8.")
	}
	return nil
}

// each converts a list. The result is never nil, which JSON would write as null.
func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

// listed returns a list that JSON does not write as null.
func listed[T any](list []T) []T { return append([]T{}, list...) }
