import { KeyRound } from "lucide-react";
import { useState } from "react";
import { setToken } from "../api/client";
import { Callout, Empty } from "../ui/states";

export function Locked() {
  const [wasTried, setTried] = useState(false);

  async function unlock(form: FormData) {
    const given = (form.get("address") as string).trim();
    await setToken(given.replace(/^.*token=/, ""));
    setTried(true);
  }

  return (
    <Empty icon={KeyRound} title="This workbench needs its token">
      <p>
        Open the address that <code>reknit serve</code> printed, or paste it here. It has a new
        token each time the server starts.
      </p>
      <form className="unlock" action={unlock}>
        <input name="address" aria-label="Address or token" className="mono" required />
        <button className="primary">Unlock</button>
      </form>
      {wasTried && <Callout tone="bad" text="That is not this server's token." />}
    </Empty>
  );
}
