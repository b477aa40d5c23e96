const KINDS: Record<string, string> = { "+": "added", "-": "removed", "@": "place" };

/** A unified diff, without the weight of an editor: a job may have scores of attempts. */
export function TextDiff({ diff }: { diff: string }) {
  const files = diff.split(/^--- a\/.*\n\+\+\+ b\//m).slice(1);
  return files.map((file) => {
    const [path, ...lines] = file.replace(/\n$/, "").split("\n");
    return (
      <pre className="text-diff" key={path}>
        {lines.map((line, index) => (
          <span key={index} className={KINDS[line.charAt(0)]}>
            {line.replace(/^@@ -(\d+).*/, (_, start: string) => `${path}:${start}`) + "\n"}
          </span>
        ))}
      </pre>
    );
  });
}
