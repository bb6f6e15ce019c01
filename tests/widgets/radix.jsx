// Unstyled React primitives, whose menus open on pointerdown, in portals.
import { Checkbox, Dialog, DropdownMenu, RadioGroup, Select, Slider, Switch, Tabs } from "radix-ui";
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";

const styles = `
  main > * { margin: 8px }
  [role=checkbox], [role=switch], [role=radio], [role=slider] { display: inline-block; width: 24px; height: 24px }
  [aria-checked=true], [role=slider] { background: #36c }
  [role=menu], [role=listbox], [role=dialog] { background: white; border: 1px solid; padding: 8px }
  [role=dialog] { position: fixed; top: 30%; left: 30% }
  .overlay { position: fixed; inset: 0; background: #0006 }
  .slider { position: relative; display: flex; width: 200px; height: 24px; background: #ddd }`;

function Page() {
  const [state, setState] = useState({
    fruit: "",
    action: "",
    terms: false,
    alerts: false,
    size: "small",
    volume: 20,
    tab: "account",
    saved: "",
  });
  const set = (key) => (value) => setState((before) => ({ ...before, [key]: value }));
  const [name, setName] = useState("");
  useEffect(() => {
    window.state = () => state;
  }, [state]);

  return (
    <>
      <style>{styles}</style>
      <Select.Root value={state.fruit} onValueChange={set("fruit")}>
        <Select.Trigger aria-label="Fruit">
          <Select.Value placeholder="Choose one" />
        </Select.Trigger>
        <Select.Portal>
          <Select.Content position="popper">
            <Select.Viewport>
              {["Apple", "Mango", "Plum"].map((fruit) => (
                <Select.Item key={fruit} value={fruit.toLowerCase()}>
                  <Select.ItemText>{fruit}</Select.ItemText>
                </Select.Item>
              ))}
            </Select.Viewport>
          </Select.Content>
        </Select.Portal>
      </Select.Root>
      <DropdownMenu.Root>
        <DropdownMenu.Trigger>Actions</DropdownMenu.Trigger>
        <DropdownMenu.Portal>
          <DropdownMenu.Content>
            {["Duplicate", "Archive"].map((action) => (
              <DropdownMenu.Item key={action} onSelect={() => set("action")(action)}>
                {action}
              </DropdownMenu.Item>
            ))}
          </DropdownMenu.Content>
        </DropdownMenu.Portal>
      </DropdownMenu.Root>
      <p>
        <Checkbox.Root id="terms" checked={state.terms} onCheckedChange={set("terms")} />
        <label htmlFor="terms">Accept the terms</label>
        <Switch.Root id="alerts" checked={state.alerts} onCheckedChange={set("alerts")} />
        <label htmlFor="alerts">Alerts</label>
      </p>
      <RadioGroup.Root aria-label="Size" value={state.size} onValueChange={set("size")}>
        <RadioGroup.Item id="small" value="small" />
        <label htmlFor="small">Small</label>
        <RadioGroup.Item id="large" value="large" />
        <label htmlFor="large">Large</label>
      </RadioGroup.Root>
      <Slider.Root className="slider" value={[state.volume]} onValueChange={([to]) => set("volume")(to)}>
        <Slider.Track />
        <Slider.Thumb aria-label="Volume" />
      </Slider.Root>
      <Tabs.Root value={state.tab} onValueChange={set("tab")}>
        <Tabs.List aria-label="Settings">
          <Tabs.Trigger value="account">Account</Tabs.Trigger>
          <Tabs.Trigger value="billing">Billing</Tabs.Trigger>
        </Tabs.List>
        <Tabs.Content value="account">You are signed in.</Tabs.Content>
        <Tabs.Content value="billing">Nothing is due.</Tabs.Content>
      </Tabs.Root>
      <Dialog.Root>
        <Dialog.Trigger>Edit profile</Dialog.Trigger>
        <Dialog.Portal>
          <Dialog.Overlay className="overlay" />
          <Dialog.Content>
            <Dialog.Title>Profile</Dialog.Title>
            <Dialog.Description>Others see this name.</Dialog.Description>
            <label>
              Name <input value={name} onChange={(event) => setName(event.target.value)} />
            </label>
            <Dialog.Close onClick={() => set("saved")(name)}>Save</Dialog.Close>
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
    </>
  );
}

createRoot(document.querySelector("main")).render(<Page />);
