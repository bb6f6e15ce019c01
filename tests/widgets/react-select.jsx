// Comboboxes whose input is a few pixels wide, beside a controlled field.
import { useEffect, useState } from "react";
import { createRoot } from "react-dom/client";
import Select from "react-select";
import AsyncSelect from "react-select/async";

const options = (...labels) => labels.map((label) => ({ label, value: label.toLowerCase() }));
const cities = options("Lagos", "Lima", "Lisbon", "Oslo");

function findCities(typed) {
  const found = cities.filter(({ value }) => value.startsWith(typed.toLowerCase()));
  return new Promise((resolve) => setTimeout(resolve, 200, found));
}

function Page() {
  const [name, setName] = useState("");
  const [flavour, setFlavour] = useState(null);
  const [toppings, setToppings] = useState([]);
  const [city, setCity] = useState(null);
  useEffect(() => {
    window.state = () => ({
      name,
      flavour: flavour?.value ?? null,
      toppings: toppings.map(({ value }) => value),
      city: city?.value ?? null,
    });
  });

  return (
    <>
      <label>
        Name <input value={name} onChange={(event) => setName(event.target.value)} />
      </label>
      <br />
      <label htmlFor="flavour">Flavour</label>
      <Select inputId="flavour" options={options("Chocolate", "Strawberry", "Vanilla")} onChange={setFlavour} />
      <label htmlFor="toppings">Toppings</label>
      <Select inputId="toppings" isMulti options={options("Cherries", "Nuts", "Sprinkles")} onChange={setToppings} />
      <label htmlFor="city">City</label>
      <AsyncSelect inputId="city" loadOptions={findCities} onChange={setCity} />
    </>
  );
}

createRoot(document.querySelector("main")).render(<Page />);
