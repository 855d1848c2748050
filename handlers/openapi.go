package handlers

import (
	"cmp"
	_ "embed" // for the document
	"net/http"

	"go.yaml.in/yaml/v3"
)

//go:embed openapi.yaml
var openAPIDocument []byte

// OpenAPI serves GET /openapi.json.
func (h *Handlers) OpenAPI(w http.ResponseWriter, _ *http.Request) error {
	var document map[string]any
	if err := yaml.Unmarshal(openAPIDocument, &document); err != nil {
		return err
	}
	document["servers"] = []map[string]string{{"url": cmp.Or(h.site.Prefix, "/")}}
	return replyJSON(w, document)
}
