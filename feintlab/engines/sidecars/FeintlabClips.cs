// Makes an .anim with animation events of each clip that feintlab wrote into a folder.
// Select feintlab-import.json in the Project window, then choose Assets > Feintlab > Make Clips.
// Keep one copy of this script in a project. Clips that already exist are left alone.
#if UNITY_EDITOR
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;

public static class FeintlabClips
{
    [Serializable] public class Marker { public string name; public float time_s, duration_s; }
    [Serializable] public class Clip { public string name, kind, file, own_file; public string[] mask; public Marker[] markers; }
    [Serializable] public class ImportList { public int version; public Clip[] clips; }

    [MenuItem("Assets/Feintlab/Make Clips")]
    static void MakeClips()
    {
        string path = AssetDatabase.GetAssetPath(Selection.activeObject);
        if (Path.GetFileName(path) != "feintlab-import.json")
            throw new InvalidOperationException("Select feintlab-import.json first.");
        ImportList list = JsonUtility.FromJson<ImportList>(File.ReadAllText(path));
        if (list.version != 1)
            throw new InvalidOperationException("Use the script that was written with " + path);
        string folder = path.Substring(0, path.LastIndexOf('/') + 1);
        foreach (Clip clip in list.clips)
        {
            string target = folder + clip.name + ".anim";
            if (File.Exists(target))
            {
                if (File.GetLastWriteTimeUtc(folder + SourceFile(clip)) > File.GetLastWriteTimeUtc(target))
                    Debug.LogWarning("feintlab: " + target + " is older than its source. Delete it to make it again.");
                continue;
            }
            AnimationClip source = Imported(folder, clip);
            if (source == null)
            {
                Debug.LogError("feintlab: Unity has not imported " + clip.name + ". A GLB needs a glTF importer package.");
                continue;
            }
            AnimationClip copy = UnityEngine.Object.Instantiate(source);
            AnimationClipSettings settings = AnimationUtility.GetAnimationClipSettings(copy);
            settings.loopTime = clip.kind == "idle";
            AnimationUtility.SetAnimationClipSettings(copy, settings);
            AnimationUtility.SetAnimationEvents(copy, Events(clip).OrderBy(e => e.time).ToArray());
            AssetDatabase.CreateAsset(copy, target);
            string maskFile = folder + Path.GetFileNameWithoutExtension(clip.file) + "_upper.mask";
            if (clip.mask.Length > 0 && !File.Exists(maskFile))
                AssetDatabase.CreateAsset(UpperMask(folder + SourceFile(clip), clip.mask), maskFile);
        }
        AssetDatabase.SaveAssets();
    }

    // For both Generic and Humanoid rigs.
    static AvatarMask UpperMask(string model, string[] joints)
    {
        var mask = new AvatarMask();
        mask.AddTransformPath(AssetDatabase.LoadAssetAtPath<GameObject>(model).transform, true);
        for (int i = 0; i < mask.transformCount; i++)
            mask.SetTransformActive(i, joints.Contains(mask.GetTransformPath(i).Split('/').Last()));
        foreach (AvatarMaskBodyPart part in new[] {
            AvatarMaskBodyPart.Root, AvatarMaskBodyPart.LeftLeg, AvatarMaskBodyPart.RightLeg,
            AvatarMaskBodyPart.LeftFootIK, AvatarMaskBodyPart.RightFootIK })
            mask.SetHumanoidBodyPartActive(part, false);
        return mask;
    }

    static string SourceFile(Clip clip)
    {
        return clip.own_file != null && clip.own_file.EndsWith(".fbx") ? clip.own_file : clip.file;
    }

    static AnimationClip Imported(string folder, Clip clip)
    {
        bool isFbx = SourceFile(clip) != clip.file;
        return AssetDatabase.LoadAllAssetRepresentationsAtPath(folder + SourceFile(clip))
            .OfType<AnimationClip>()
            .FirstOrDefault(found => isFbx || found.name == clip.name);
    }

    static IEnumerable<AnimationEvent> Events(Clip clip)
    {
        foreach (Marker marker in clip.markers)
        {
            yield return At(marker.time_s, marker.name);
            if (marker.duration_s > 0)
                yield return At(marker.time_s + marker.duration_s, marker.name + "_end");
        }
    }

    static AnimationEvent At(float seconds, string name)
    {
        return new AnimationEvent
        {
            time = seconds,
            functionName = "OnFeintlabMarker",
            stringParameter = name,
            messageOptions = SendMessageOptions.DontRequireReceiver,
        };
    }
}
#endif
