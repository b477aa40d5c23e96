import { Suspects } from "../code/Suspects";
import { marksOf, type Story } from "./story";

/** The first failure: where it is in the source, and what the program printed. */
export function Evidence({ story }: { story: Story }) {
  const { failure, sources, output } = story;
  if (!failure && !output) return null;
  return (
    <section className="stack close" aria-label="Evidence">
      <h2>{failure ? "The failure" : "The run"}</h2>
      {failure && (
        <div className="card">
          <p className="failure">{failure.summary}</p>
          {[...marksOf(story)]
            .filter(([path]) => sources.has(path))
            .map(([path, marks]) => (
              <div key={path}>
                <div className="file-name">
                  <span>{path}</span>
                  {marks.some(({ kind }) => kind !== "crash") && (
                    <small className="legend">suspect lines</small>
                  )}
                </div>
                <Suspects path={path} text={sources.get(path)!} marks={marks} />
              </div>
            ))}
        </div>
      )}
      {output && (
        <details className="card output" open>
          <summary>
            <strong>Output</strong>
          </summary>
          <pre tabIndex={0} role="region" aria-label="Output">
            {output}
          </pre>
        </details>
      )}
    </section>
  );
}
