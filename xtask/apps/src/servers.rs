//! Django and JupyterLab, on loopback, with all their data in the rig's folders.

use std::fs::{self, File};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command};
use tabwire_harness::{Line, Rig, wait_until};

pub const ADMIN_PASSWORD: &str = "correct-horse-9";

pub struct Apps<'a> {
    rig: &'a Rig,
    venv: PathBuf,
    servers: Vec<Child>,
    pub admin_url: String,
    pub lab_url: String,
    /// The folder that JupyterLab serves.
    pub lab_folder: PathBuf,
}

impl<'a> Apps<'a> {
    pub fn start(rig: &'a Rig, venv: PathBuf) -> Self {
        let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").expect("a free port"));
        let [admin, lab] = listeners.map(|free| free.local_addr().expect("an address").port());
        let token = rig.state().parent().and_then(|root| root.file_name()).expect("a random name");
        let token = token.to_string_lossy();
        let mut apps = Self {
            rig,
            venv,
            servers: Vec::new(),
            admin_url: format!("http://127.0.0.1:{admin}/admin/"),
            lab_url: format!("http://127.0.0.1:{lab}/lab?token={token}"),
            lab_folder: rig.path("lab"),
        };
        fs::create_dir(&apps.lab_folder).expect("a folder");
        assert!(apps.python("-m seed").status().expect("Python runs").success());
        apps.serve(admin, &format!("-m django runserver --noreload 127.0.0.1:{admin}"));
        // The last three keep JupyterLab from asking the internet for news, updates and extensions.
        let line = format!(
            "-m jupyterlab --no-browser --allow-root --ip=127.0.0.1 --port={lab} \
             --ServerApp.root_dir=lab --IdentityProvider.token={token} --LabApp.news_url= \
             --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate \
             --LabApp.extension_manager=readonly"
        );
        apps.serve(lab, &line);
        apps
    }

    fn python(&self, line: impl Line) -> Command {
        let call = self.rig.program(self.venv.join("bin/python"), line);
        call.env("PYTHONPATH", concat!(env!("CARGO_MANIFEST_DIR"), "/admin"))
            .env("PYTHONPYCACHEPREFIX", self.venv.join("cache"))
            .env("DJANGO_SETTINGS_MODULE", "settings")
            .env("ADMIN_PASSWORD", ADMIN_PASSWORD)
            .into_command()
    }

    fn serve(&mut self, port: u16, line: &str) {
        let path = self.rig.path(&format!("{port}.log"));
        let log = || File::options().create(true).append(true).open(&path).expect("a log");
        let server = self.python(line).stdout(log()).stderr(log()).spawn().expect("Python runs");
        self.servers.push(server);
        wait_until("a server to listen", || TcpStream::connect(("127.0.0.1", port)).is_ok());
    }

    /// The first column of what a query finds in the admin site's database.
    pub fn query(&self, sql: &str) -> Vec<String> {
        let script = "import sqlite3, sys\n\
                      for row in sqlite3.connect('admin.sqlite3').execute(sys.argv[1]): print(row[0])";
        let output = self.python(["-c", script, sql]).output().expect("Python runs");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).lines().map(str::to_owned).collect()
    }
}

impl Drop for Apps<'_> {
    /// A kernel ends by itself when its server has gone.
    fn drop(&mut self) {
        for server in &mut self.servers {
            server.kill().and_then(|()| server.wait()).ok();
        }
    }
}
