// A grid of 1,000 rows that draws only those in view.
import { AllCommunityModule, ModuleRegistry, createGrid } from "ag-grid-community";

ModuleRegistry.registerModules([AllCommunityModule]);

const cities = ["Lagos", "Lima", "Lisbon", "Oslo"];
const rows = Array.from({ length: 1000 }, (_, index) => ({
  order: 1001 + index,
  city: cities[index % cities.length],
  total: (index * 37) % 500,
}));

const main = document.querySelector("main");
main.style.height = "400px";
createGrid(main, {
  rowData: rows,
  columnDefs: [{ field: "order" }, { field: "city", filter: true, editable: true }, { field: "total" }],
  rowSelection: { mode: "multiRow" },
  onFirstDataRendered({ api }) {
    window.state = () => ({
      shown: api.getDisplayedRowCount(),
      first: api.getDisplayedRowAtIndex(0)?.data,
      selected: api.getSelectedRows().map(({ order }) => order),
    });
  },
});
