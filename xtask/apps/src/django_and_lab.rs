//! Starts Django and JupyterLab.

use crate::servers::{Servers, free_port, source};
use std::path::PathBuf;

pub struct Apps<'a> {
    servers: Servers<'a>,
    pub admin_url: String,
    pub lab_url: String,
    /// The folder that JupyterLab serves.
    pub lab_folder: PathBuf,
}

impl<'a> Apps<'a> {
    pub fn start(mut servers: Servers<'a>) -> Self {
        let (rig, admin) = (servers.rig, free_port());
        let django = |line: &str| {
            let call = servers.python(line).env("PYTHONPATH", source("admin"));
            call.env("DJANGO_SETTINGS_MODULE", "settings")
        };
        django("-m seed").ok();
        let server = django(&format!("-m django runserver --noreload 127.0.0.1:{admin}"));
        servers.serve(admin, server);

        let (lab, lab_folder) = (free_port(), rig.path("lab"));
        std::fs::create_dir(&lab_folder).expect("a folder");
        let token = rig.state().parent().and_then(|root| root.file_name()).expect("a random name");
        let token = token.to_string_lossy();
        // The last three keep JupyterLab from asking the internet for news, updates and extensions.
        let line = format!(
            "-m jupyterlab --no-browser --allow-root --ip=127.0.0.1 --port={lab} \
             --ServerApp.root_dir=lab --IdentityProvider.token={token} --LabApp.news_url= \
             --LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate \
             --LabApp.extension_manager=readonly"
        );
        servers.serve(lab, servers.python(line.as_str()));
        Self {
            servers,
            admin_url: format!("http://127.0.0.1:{admin}/admin/"),
            lab_url: format!("http://127.0.0.1:{lab}/lab?token={token}"),
            lab_folder,
        }
    }

    /// The first column of what a query finds in the admin site's database.
    pub fn query(&self, sql: &str) -> Vec<String> {
        self.servers.query("admin.sqlite3", sql)
    }
}
