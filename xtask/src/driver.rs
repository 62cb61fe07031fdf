//! Gives a Linux machine with no GPU a software Vulkan driver.

use std::env;
use std::os::unix::fs::MetadataExt;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};

use crate::process;

const PACKAGES: [&str; 2] = ["mesa-vulkan-drivers", "libvulkan1"];

/// Succeeds once Vulkan has an adapter, installing Mesa's through apt if `may_install`.
pub fn ensure(may_install: bool) -> Result<()> {
    if has_adapter() {
        return Ok(());
    }
    let as_root = is_root();
    let advice = advice(as_root, on_path);
    if !may_install || !on_path("apt-get") {
        bail!("no GPU adapter. {advice}");
    }
    eprintln!("No GPU adapter: installing Mesa's software Vulkan driver through apt.");
    // One unreachable source fails the update but need not stop the install.
    if let Err(error) = process::run(apt_get(as_root).arg("update")) {
        eprintln!("warning: {error:#}");
    }
    let options = ["install", "--yes", "--no-install-recommends"];
    process::run(apt_get(as_root).args(options).args(PACKAGES)).context(advice)?;
    ensure!(
        has_adapter(),
        "Mesa is installed, but Vulkan still has no adapter; \
         check VK_DRIVER_FILES and VK_ICD_FILENAMES"
    );
    Ok(())
}

pub fn is_root() -> bool {
    std::fs::metadata("/proc/self").is_ok_and(|own| own.uid() == 0)
}

/// Asks the loader, since a driver's files are often there without its hardware.
#[expect(unsafe_code, reason = "wgpu would add a minute to the build of xtask")]
fn has_adapter() -> bool {
    // SAFETY: the loader outlives the instance, which is destroyed after its only use.
    unsafe {
        let Ok(loader) = ash::Entry::load() else {
            return false;
        };
        let Ok(instance) = loader.create_instance(&Default::default(), None) else {
            return false;
        };
        let adapters = instance.enumerate_physical_devices();
        instance.destroy_instance(None);
        adapters.is_ok_and(|adapters| !adapters.is_empty())
    }
}

fn apt_get(as_root: bool) -> Command {
    let mut command = Command::new(if as_root { "env" } else { "sudo" });
    command.args((!as_root).then_some("env"));
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get"]);
    command
}

fn on_path(program: &str) -> bool {
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).any(|folder| folder.join(program).is_file())
}

fn advice(as_root: bool, has: impl Fn(&str) -> bool) -> String {
    let sudo = if as_root { "" } else { "sudo " };
    let command = if has("dnf") {
        "dnf install mesa-vulkan-drivers vulkan-loader".to_owned()
    } else if has("pacman") {
        "pacman -S vulkan-swrast vulkan-icd-loader".to_owned()
    } else {
        format!("apt-get install {}", PACKAGES.join(" "))
    };
    format!("Install Mesa's software Vulkan driver with `{sudo}{command}`")
}

#[cfg(test)]
mod tests {
    use super::advice;

    #[test]
    fn advice_fits_the_user_and_the_package_manager() {
        let debian = advice(false, |program| program == "apt-get");
        assert!(debian.contains("`sudo apt-get install mesa-vulkan-drivers libvulkan1`"));
        assert!(advice(true, |program| program == "dnf").contains("`dnf install "));
    }
}
