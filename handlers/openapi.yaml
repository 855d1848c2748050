openapi: 3.0.3
info:
  title: karl
  version: "1"
  description: Answers English questions over an RDF graph, with the SPARQL behind each answer.
security: [{}, {bearer: []}, {basic: []}]
paths:
  /api/v1/ask:
    post:
      operationId: ask
      summary: Answer a question
      description: A question with no answer gets 200, with the source `none` and a reason.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Request"}
      responses:
        "200": {$ref: "#/components/responses/Answer"}
        default: {$ref: "#/components/responses/Problem"}
  /api/v1/feedback:
    post:
      operationId: feedback
      summary: Say whether an answer was right
      description: The reply comes once the feedback is committed. It trains nothing until an admin approves it.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              additionalProperties: false
              required: [id, correct]
              properties:
                id: {type: string, format: uuid, description: "The answer's `id`."}
                correct: {type: boolean}
                answers: {$ref: "#/components/schemas/RightAnswers"}
                sparql: {$ref: "#/components/schemas/RightQuery"}
                comment: {type: string, maxLength: 2000}
      responses:
        "200":
          description: The feedback is stored, in place of any on the same answer that still waits for review.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [reward]
                properties:
                  reward: {type: integer, description: The feedback's id in the admin API.}
        default: {$ref: "#/components/responses/Problem"}
  /api/v1/suggest:
    get:
      operationId: suggest
      summary: Complete the name that an unfinished question ends in
      description: The list is empty when the service has no local graph.
      parameters:
        - {name: q, in: query, schema: {type: string, maxLength: 500}, example: What is the capital of Can}
      responses:
        "200":
          description: The suggestions, the likeliest first.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [suggestions]
                properties:
                  suggestions: {type: array, items: {$ref: "#/components/schemas/Suggestion"}}
        default: {$ref: "#/components/responses/Problem"}
  /answer.json:
    get:
      operationId: downloadJSON
      summary: Download an answer
      parameters: &download
        - {name: q, in: query, required: true, schema: {$ref: "#/components/schemas/Question"}}
        - {name: entity, in: query, schema: {type: string}}
        - {name: reading, in: query, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/Answer"}
        default: {$ref: "#/components/responses/Problem"}
  /answer.csv:
    get:
      operationId: downloadCSV
      summary: Download an answer's values, or the items behind a count
      parameters: *download
      responses:
        "200":
          description: The columns are label, value, type, datatype, lang and unit.
          content:
            text/csv:
              schema: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /gerbil:
    post:
      operationId: gerbil
      summary: Answer a question for GERBIL QA
      description: With two charsets in the Content-Type, as GERBIL sends it, the body is read as not percent-encoded.
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema:
              type: object
              required: [query]
              properties:
                query: {$ref: "#/components/schemas/Question"}
                lang: {type: string, description: "Not used: questions are read as English."}
      responses:
        "200":
          description: QALD JSON with one question. No answer is an empty list of bindings.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [questions]
                properties:
                  questions: {type: array, minItems: 1, maxItems: 1, items: {$ref: "#/components/schemas/QALDQuestion"}}
        default: {$ref: "#/components/responses/Problem"}
  /text2sparql:
    get:
      operationId: text2sparql
      summary: Translate a question for the TEXT2SPARQL client
      parameters:
        - {name: dataset, in: query, required: true, schema: {type: string}, example: "https://text2sparql.aksw.org/2025/dbpedia/"}
        - {name: question, in: query, required: true, schema: {$ref: "#/components/schemas/Question"}}
      responses:
        "200":
          description: The likeliest query or, where there is none, one with no results.
          content:
            application/json:
              schema:
                type: object
                additionalProperties: false
                required: [dataset, question, query]
                properties:
                  dataset: {type: string}
                  question: {type: string}
                  query: {type: string}
        default: {$ref: "#/components/responses/Problem"}
  /healthz:
    get:
      operationId: live
      summary: Whether the process runs
      security: []
      responses:
        "200": {$ref: "#/components/responses/Healthy"}
  /readyz:
    get:
      operationId: ready
      summary: Whether questions can be answered
      security: []
      responses:
        "200": {$ref: "#/components/responses/Healthy"}
        default: {$ref: "#/components/responses/Problem"}
  /metrics:
    get:
      operationId: metrics
      summary: Prometheus metrics
      responses:
        "200":
          description: Prometheus's text format.
          content:
            text/plain:
              schema: {type: string}
        default: {$ref: "#/components/responses/Problem"}
components:
  securitySchemes:
    bearer: {type: http, scheme: bearer, description: "The read token, where one is set."}
    admin: {type: http, scheme: bearer, description: "The admin token, with no read token besides."}
    basic: {type: http, scheme: basic, description: "Any user name, with the read token as the password."}
  responses:
    Answer:
      description: The answer, or the reason why there is none.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Answer"}
    Healthy:
      description: It is so.
      content:
        application/json:
          schema:
            type: object
            additionalProperties: false
            required: [status]
            properties:
              status: {type: string, enum: [ok]}
    Problem:
      description: An error, as RFC 9457 has it.
      headers:
        Retry-After:
          description: The seconds to wait, where waiting helps.
          schema: {type: integer}
      content:
        application/problem+json:
          schema: {$ref: "#/components/schemas/Problem"}
  schemas:
    Question: {type: string, minLength: 1, maxLength: 500, example: "What is the capital of Canada?"}
    Confidence: {type: number, minimum: 0, maximum: 1, description: The estimated chance that the reading's answer is right.}
    TermType: {type: string, enum: [uri, literal, bnode]}
    RightAnswers:
      type: array
      description: The right answers, as IRIs, names or values; or yes or no. Only for an answer that is not correct.
      maxItems: 100
      items: {type: string, maxLength: 2000}
    RightQuery:
      type: string
      description: The right query, a SELECT or an ASK that karl can read. Only for an answer that is not correct.
      example: "SELECT ?x WHERE { dbr:Canada dbo:capital ?x }"
    Request:
      type: object
      required: [question]
      properties:
        question: {$ref: "#/components/schemas/Question"}
        entity: {type: string, description: "The IRI that one of the question's names must be read as, from `links[].others`."}
        reading: {type: string, description: "The `key` of the reading to answer, however unsure it is."}
    Answer:
      type: object
      additionalProperties: false
      required: [id, question, answers, partial, sparql, source, confidence, other_readings, links, notes, versions, elapsed_ms]
      properties:
        id: {type: string}
        question: {type: string, description: "The question as it was read: trimmed, with single spaces."}
        answers:
          type: array
          description: A count is one integer, and a yes or no is one literal, `true` or `false`.
          items: {$ref: "#/components/schemas/Value"}
        partial: {type: boolean, description: There are more answers than these.}
        unit: {type: string, description: The symbol of the unit of numeric answers.}
        sparql: {type: string, description: "The query that yields the answers. With no answer, the likeliest query or empty."}
        source: {type: string, enum: [karl, gfc, none]}
        confidence: {$ref: "#/components/schemas/Confidence"}
        reason: {type: string, description: Why there is no answer., enum: [no_entity, no_fact, inexpressible, not_english, unsure]}
        explanation: {type: string, description: The reason as a sentence.}
        reading: {$ref: "#/components/schemas/Reading"}
        other_readings: {type: array, items: {$ref: "#/components/schemas/Reading"}}
        links: {type: array, items: {$ref: "#/components/schemas/Link"}}
        path: {type: array, description: "The hops that GFC walked, where it is the source.", items: {$ref: "#/components/schemas/Hop"}}
        notes: {type: array, description: What the asker should know about the answer., items: {type: string}}
        executed_on: {type: string, description: The graph that gave the answer., enum: [local, endpoint]}
        versions:
          type: object
          additionalProperties: false
          required: [model]
          properties:
            model: {type: string}
            kb: {type: string, description: Absent without a local graph.}
        elapsed_ms: {type: number, description: "The time to answer, without any wait in the queue."}
    Value:
      type: object
      additionalProperties: false
      required: [type, value, label]
      properties:
        type: {$ref: "#/components/schemas/TermType"}
        value: {type: string, description: "The IRI, or the literal as the graph spells it."}
        label: {type: string}
        datatype: {type: string}
        lang: {type: string}
    Reading:
      type: object
      description: One way to understand the question.
      additionalProperties: false
      required: [key, words, sparql, confidence]
      properties:
        key: {type: string}
        words: {type: string, description: The query in plain words.}
        sparql: {type: string}
        confidence: {$ref: "#/components/schemas/Confidence"}
    Link:
      type: object
      description: A name in the question, with what it was taken to mean and what else it may mean.
      additionalProperties: false
      required: [text, start, end, entity, others]
      properties:
        text: {type: string}
        start: {type: integer, description: The offset of the name in the reply's question in Unicode code points.}
        end: {type: integer, description: The offset just after the name.}
        entity: {$ref: "#/components/schemas/Value"}
        others: {type: array, items: {$ref: "#/components/schemas/Value"}}
    Hop:
      type: object
      description: One step of GFC's path. From several names, the hops of each come in turn, and the first of each has `from`.
      additionalProperties: false
      required: [relations, words, entities, reached]
      properties:
        from: {$ref: "#/components/schemas/Value"}
        relations:
          type: array
          description: The relation that was followed, then a few others by score.
          items:
            type: object
            additionalProperties: false
            required: [iri, label, inverse, score]
            properties:
              iri: {type: string}
              label: {type: string}
              inverse: {type: boolean, description: From object to subject.}
              score: {type: number}
        words:
          type: array
          description: The words that the hop attended to most, with offsets as in a Link.
          items:
            type: object
            additionalProperties: false
            required: [text, start, end, weight]
            properties: {text: {type: string}, start: {type: integer}, end: {type: integer}, weight: {type: number}}
        entities:
          type: array
          description: A few of the values that the hop reached, the highest score first.
          items:
            type: object
            additionalProperties: false
            required: [type, value, label, score]
            properties:
              type: {$ref: "#/components/schemas/TermType"}
              value: {type: string}
              label: {type: string}
              datatype: {type: string}
              lang: {type: string}
              score: {type: number}
        reached: {type: integer, description: How many values the hop reached.}
    Suggestion:
      type: object
      additionalProperties: false
      required: [type, value, label, completion]
      properties:
        type: {$ref: "#/components/schemas/TermType"}
        value: {type: string}
        label: {type: string}
        datatype: {type: string}
        lang: {type: string}
        class: {type: string, description: The entity's most specific class in words.}
        completion: {type: string, description: The text with this name written out.}
    QALDQuestion:
      type: object
      additionalProperties: false
      required: [question, answers]
      properties:
        id: {type: string}
        question:
          type: array
          items:
            type: object
            additionalProperties: false
            properties: {language: {type: string}, string: {type: string}}
        query:
          type: object
          additionalProperties: false
          properties: {sparql: {type: string}}
        answers: {type: array, minItems: 1, maxItems: 1, items: {$ref: "#/components/schemas/QALDAnswer"}}
    QALDAnswer:
      type: object
      additionalProperties: false
      required: [head]
      properties:
        head:
          type: object
          additionalProperties: false
          properties: {vars: {type: array, maxItems: 1, items: {type: string}}}
        results:
          type: object
          additionalProperties: false
          required: [bindings]
          properties:
            bindings:
              type: array
              items:
                type: object
                additionalProperties:
                  type: object
                  additionalProperties: false
                  required: [type, value]
                  properties:
                    type: {$ref: "#/components/schemas/TermType"}
                    value: {type: string}
                    datatype: {type: string}
                    "xml:lang": {type: string}
        boolean: {type: boolean}
    Problem:
      type: object
      additionalProperties: false
      required: [type, title, status, detail, code, request_id]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string, description: A sentence that is fit to show.}
        code:
          type: string
          enum: [bad_question, bad_request, unauthorized, foreign_host, cross_site, not_found, unknown_dataset, method_not_allowed,
            conflict, too_large, too_costly, rate_limited, canceled, internal, graph_unavailable, database_unavailable, overloaded, not_ready, timeout]
        request_id: {type: string}
