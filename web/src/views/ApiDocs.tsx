import { useQuery } from "@tanstack/react-query";
import { Fragment } from "react";
import { send } from "../api/client";
import { Badge } from "../ui/controls";
import { Loading, Unavailable } from "../ui/states";
import { Prose } from "../ui/text";

interface Schema {
  $ref?: string;
  type?: string;
  description?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  items?: Schema;
  contentSchema?: Schema;
  anyOf?: Schema[];
  oneOf?: Schema[];
  properties?: Record<string, Schema>;
}
interface Body {
  description?: string;
  content?: Record<string, { schema?: Schema; itemSchema?: Schema }>;
}
interface Operation {
  description?: string;
  parameters?: { name: string; in: string; schema: Schema }[];
  requestBody?: Body;
  responses: Record<string, Body>;
}
interface OpenApi {
  paths: Record<string, Record<string, Operation>>;
  components: { schemas: Record<string, Schema> };
}
type Row = [name: string, schema: Schema | undefined, description?: string];

const ADDRESS = "/api/openapi.json";

export function ApiDocs() {
  const { data, error, refetch } = useQuery({
    queryKey: ["openapi"],
    queryFn: async () => (await (await send(new Request(ADDRESS))).json()) as OpenApi,
  });
  if (!data) return error ? <Unavailable error={error} retry={refetch} /> : <Loading what="API" />;

  return (
    <div className="stack reference">
      <title>API · Reknit</title>
      <div className="heading">
        <div>
          <h1>API</h1>
          <p>
            Each call needs <code>Authorization: Bearer TOKEN</code>. This is drawn from the OpenAPI
            document at <code>{ADDRESS}</code>.
          </p>
        </div>
      </div>
      <div className="card">
        {Object.entries(data.paths).flatMap(([path, operations]) =>
          Object.entries(operations).map(([method, operation]) => (
            <details key={method + path}>
              <summary>
                <Badge tone={method === "get" ? "busy" : "good"}>{method.toUpperCase()}</Badge>
                <strong className="mono">{path}</strong>
                <small>
                  <Prose text={operation.description ?? ""} />
                </small>
              </summary>
              <Table rows={rowsOf(operation)} />
            </details>
          )),
        )}
      </div>
      <h2>Types</h2>
      {Object.entries(data.components.schemas).map(([name, schema]) => (
        <section className="card" id={name} key={name}>
          <header>
            <h3 className="mono">{name}</h3>
          </header>
          <Table rows={schema.properties ? Object.entries(schema.properties) : [["", schema]]} />
        </section>
      ))}
    </div>
  );
}

function rowsOf({ parameters = [], requestBody, responses }: Operation): Row[] {
  const bodies = Object.entries({ ...(requestBody && { body: requestBody }), ...responses });
  return [
    ...parameters.map((each): Row => [`${each.name} (${each.in})`, each.schema]),
    ...bodies
      .toSorted(([one], [other]) => Number(other === "body") - Number(one === "body"))
      .map(([name, { content = {}, description }]): Row => {
        const [kind, media] = Object.entries(content)[0] ?? [];
        const streamed = media?.itemSchema?.properties?.data?.contentSchema;
        return [name, streamed ?? media?.schema ?? { type: kind }, description];
      }),
  ];
}

function Table({ rows }: { rows: Row[] }) {
  return (
    <dl>
      {rows.map(([name, schema, description]) => (
        <div key={name}>
          <dt className="mono">{name}</dt>
          <dd className="mono">
            {schema && <Type schema={schema} />}
            {schema?.default !== undefined && ` = ${JSON.stringify(schema.default)}`}
          </dd>
          <dd>
            <Prose text={description ?? schema?.description ?? ""} />
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Type({ schema }: { schema: Schema }) {
  const name = schema.$ref?.split("/").pop();
  const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (name) return <a href={`#${name}`}>{name}</a>;
  if (schema.properties) return `{ ${Object.keys(schema.properties).join(", ")} }`;
  if (values) return values.map((value) => JSON.stringify(value)).join(" | ");
  const parts = schema.anyOf ?? schema.oneOf ?? (schema.items && [schema.items]);
  return (
    parts?.map((part, index) => (
      <Fragment key={index}>
        {index > 0 && " | "}
        <Type schema={part} />
        {schema.items && "[]"}
      </Fragment>
    )) ?? schema.type
  );
}
