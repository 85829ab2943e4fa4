"""A desktop's panel on the test's own session bus: a notification daemon and, with --tray, a tray.

It answers one JSON request a line: ["notifications"], ["click", id], ["tray"] or ["choose", label].
"""

import json
import sys

from gi.repository import Gio, GLib

BUS = "org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus"
NOTIFICATIONS = "org.freedesktop.Notifications"
WATCHER = "org.kde.StatusNotifierWatcher"
INTERFACES = Gio.DBusNodeInfo.new_for_xml(f"""
<node>
  <interface name="{NOTIFICATIONS}">
    <method name="GetCapabilities"><arg type="as" direction="out"/></method>
    <method name="GetServerInformation">{'<arg type="s" direction="out"/>' * 4}</method>
    <method name="Notify">
      {''.join(f'<arg type="{kind}"/>' for kind in 's u s s s as a{sv} i'.split())}
      <arg type="u" direction="out"/>
    </method>
    <method name="CloseNotification"><arg type="u"/></method>
  </interface>
  <interface name="{WATCHER}">
    <method name="RegisterStatusNotifierItem"><arg type="s"/></method>
    <property name="IsStatusNotifierHostRegistered" type="b" access="read"/>
  </interface>
</node>""")

bus = Gio.bus_get_sync(Gio.BusType.SESSION)
notifications = []
tray_owners = []


def call(owner, path, interface, method, signature, *values):
    arguments = GLib.Variant(signature, values)
    return bus.call_sync(owner, path, interface, method, arguments, None, 0, 10_000, None).unpack()


def on_call(_bus, sender, _path, _interface, method, arguments, invocation):
    reply = None
    if method == "GetCapabilities":
        reply = GLib.Variant("(as)", (["actions", "body", "body-markup"],))
    elif method == "GetServerInformation":
        reply = GLib.Variant("(ssss)", ("panel", "tests", "1", "1.2"))
    elif method == "Notify":
        notifications.append({"id": len(notifications) + 1, "title": arguments[3], "body": arguments[4], "open": True})
        reply = GLib.Variant("(u)", (len(notifications),))
    elif method == "CloseNotification":
        notifications[arguments[0] - 1]["open"] = False
    else:
        tray_owners.append(sender)
    invocation.return_value(reply)


def tray_property(name):
    item = "org.kde.StatusNotifierItem"
    return call(tray_owners[-1], "/StatusNotifierItem", "org.freedesktop.DBus.Properties", "Get", "(ss)", item, name)[0]


def menu_address():
    return tray_owners[-1], tray_property("Menu"), "com.canonical.dbusmenu"


def menu():
    _revision, (_id, _properties, children) = call(*menu_address(), "GetLayout", "(iias)", 0, -1, [])
    return {properties["label"]: number for number, properties, _children in children if properties.get("label")}


def answer(request, value=None):
    if request == "notifications":
        return notifications
    if request == "click":
        clicked = GLib.Variant("(us)", (value, "default"))
        return bus.emit_signal(None, "/org/freedesktop/Notifications", NOTIFICATIONS, "ActionInvoked", clicked)
    if request == "tray":
        is_shown = tray_owners and call(*BUS, "NameHasOwner", "(s)", tray_owners[-1])[0]
        return list(menu()) if is_shown else []
    # No reply is awaited, because Quit may not send one.
    chosen = GLib.Variant("(isvu)", (menu()[value], "clicked", GLib.Variant("i", 0), 0))
    return bus.call(*menu_address(), "Event", chosen, None, 0, -1, None, None)


def on_request(_channel, _condition):
    line = sys.stdin.readline()
    if not line:
        sys.exit()
    try:
        reply = {"result": answer(*json.loads(line))}
    except (GLib.Error, KeyError) as error:
        reply = {"error": repr(error)}
    print(json.dumps(reply), flush=True)
    return True


def provide(name, path):
    bus.register_object(path, INTERFACES.lookup_interface(name), on_call, lambda *_: GLib.Variant("b", True), None)
    call(*BUS, "RequestName", "(su)", name, 0)


provide(NOTIFICATIONS, "/org/freedesktop/Notifications")
if "--tray" in sys.argv:
    provide(WATCHER, "/StatusNotifierWatcher")
GLib.io_add_watch(sys.stdin, GLib.IO_IN | GLib.IO_HUP, on_request)
GLib.MainLoop().run()
