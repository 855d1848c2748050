package endpoint_test

import (
	"fmt"
	"strings"
	"testing"

	"karl/endpoint"
	"karl/query"
)

func TestEdgesAreBoundedAtHubs(t *testing.T) {
	const members = 1_500
	hub, link := name("hub", 0), name("link", 0)
	var triples strings.Builder
	var all []query.Term
	for i := range members {
		all = append(all, name("e", i))
		fmt.Fprintln(&triples, all[i], link, hub, ".")
	}
	_, remote := graphs(t, "hub.nt", triples.String())
	for server, client := range remote {
		before := client.RoundTrips()
		ends := must(client.Edges(t.Context(), []endpoint.Step{
			{Relation: link.Value, Inverse: true, From: []query.Term{{Kind: query.KindBlank, Value: "b"}, hub}},
			{Relation: link.Value, From: all},
			{Relation: link.Value + "> ?o } #", From: all[:1]},
		}))(t)
		if trips := client.RoundTrips() - before; trips != 1 {
			t.Errorf("%s: %d round trips", server, trips)
		}
		if blank, in := len(ends[0][0]), len(ends[0][1]); blank != 0 || in != 1_000 {
			t.Errorf("%s: %d edges into a blank node, and %d into the hub", server, blank, in)
		}
		if out := ends[1]; len(out[199]) != 1 || out[199][0] != hub || out[200] != nil || ends[2][0] != nil {
			t.Errorf("%s: got %v, %v and %v", server, out[199], out[200], ends[2][0])
		}
	}
}
